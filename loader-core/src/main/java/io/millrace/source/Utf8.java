package io.millrace.source;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Checks UTF-8 quickly where most of it is ASCII. For one thread. */
public final class Utf8 {
    /** What {@link #firstInvalid} returns for valid bytes. */
    public static final int VALID = -1;

    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int DECODED_CHARS = 512;

    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer discarded = CharBuffer.allocate(DECODED_CHARS);

    /** Returns the index of the first byte from {@code from} to {@code to} (exclusive) that is not valid. */
    public int firstInvalid(ByteBuffer bytes, int from, int to) {
        ByteBuffer view = null;
        for (int at = skipAscii(bytes, from, to); at < to; at = skipAscii(bytes, at, to)) {
            int end = at + 1;
            while (end < to && (bytes.get(end) < 0 || (end + 1 < to && bytes.get(end + 1) < 0))) {
                end++;
            }
            view = (view == null ? bytes.duplicate() : view).limit(end).position(at);
            CoderResult result;
            do {
                result = decoder.reset().decode(view, discarded.clear(), true);
            } while (result.isOverflow());
            if (result.isError()) {
                return view.position();
            }
            at = end;
        }
        return VALID;
    }

    /** Tells whether a byte lies within a character, so that no string can start with it. */
    public static boolean continues(byte value) {
        return (value & 0xc0) == 0x80;
    }

    private static int skipAscii(ByteBuffer bytes, int from, int to) {
        int at = from;
        while (at <= to - 2 * Long.BYTES && ((bytes.getLong(at) | bytes.getLong(at + Long.BYTES)) & HIGH_BITS) == 0) {
            at += 2 * Long.BYTES;
        }
        while (at < to && bytes.get(at) >= 0) {
            at++;
        }
        return at;
    }
}
