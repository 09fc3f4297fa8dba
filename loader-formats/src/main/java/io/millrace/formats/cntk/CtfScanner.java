package io.millrace.formats.cntk;

import com.fasterxml.jackson.core.io.NumberInput;
import io.millrace.formats.internal.StreamedFile;
import io.millrace.formats.internal.Task;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Takes CTF text apart into its tokens. It holds a small window of the file, however long a line is. */
final class CtfScanner {
    static final int END = -1;

    private static final int WINDOW_BYTES = 64 << 10;
    private static final int MAX_NUMBER_CHARS = 2048;
    private static final int MAX_ALIAS_BYTES = 4 * Limits.NAME_LENGTH;
    private static final int QUOTED_BYTES = 24;

    private final StreamedFile in;
    private final Task task;
    private final byte[] window = new byte[WINDOW_BYTES];
    private final char[] digits = new char[MAX_NUMBER_CHARS];
    private long windowStart;
    private int at;
    private int limit;
    private boolean drained;
    private long line = 1;

    CtfScanner(StreamedFile in, Task task) {
        this.in = in;
        this.task = task;
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    /** Tells whether a byte ends a sample: a bar, the file's end, or a control byte other than a tab. */
    static boolean endsSample(int c) {
        return c == '|' || (c < ' ' && c != '\t');
    }

    static boolean endsLine(int c) {
        return c == '\n' || c == END;
    }

    long position() {
        return windowStart + at;
    }

    /** Returns the current line's number, from 1. */
    long line() {
        return line;
    }

    int peek() throws IOException {
        return peek(0);
    }

    int peek(int ahead) throws IOException {
        if (at + ahead >= limit && !drained) {
            refill();
        }
        return at + ahead < limit ? window[at + ahead] & 0xff : END;
    }

    /** Moves past bytes that were peeked at and are no line ends. */
    void skip(int bytes) {
        at += bytes;
    }

    /** Moves past the line end that is next, if the file has not ended. */
    void endLine() throws IOException {
        if (peek() == '\n') {
            at++;
            line++;
        }
    }

    /** Moves past spaces and tabs, and returns the next byte. */
    int skipSpaces() throws IOException {
        int c = peek();
        for (; c == ' ' || c == '\t'; c = peek()) {
            at++;
        }
        return c;
    }

    /** Moves past spaces and control bytes within the line, and returns the next byte. */
    int skipBlanks() throws IOException {
        int c = peek();
        for (; c <= ' ' && !endsLine(c); c = peek()) {
            at++;
        }
        return c;
    }

    /** Moves to the next bar or the line's end. */
    void skipField() throws IOException {
        for (int c = peek(); c != '|' && !endsLine(c); c = peek()) {
            at++;
        }
    }

    /** Returns how many bytes the alias that is next has, without moving. */
    int aliasLength() throws IOException {
        int length = 0;
        while (length <= MAX_ALIAS_BYTES && peek(length) > ' ' && peek(length) != '|') {
            length++;
        }
        return length;
    }

    /** Tells whether the next bytes, which {@link #aliasLength} has counted, are the given ones. */
    boolean isNext(byte[] alias, int length) {
        return Arrays.equals(window, at, at + length, alias, 0, alias.length);
    }

    /** Returns how many digits are next, without moving. */
    int digitCount() throws IOException {
        return digitsEnd(0);
    }

    /**
     * Takes some digits as an unsigned number.
     *
     * @throws NumberFormatException if it needs more than 64 bits, without moving
     */
    long takeUnsigned(int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = 10 * value + (window[at + i] - '0');
        }
        if (length > 18) {
            value = Long.parseUnsignedLong(new String(window, at, length, StandardCharsets.US_ASCII));
        }
        at += length;
        return value;
    }

    /** Takes a number, rounded correctly. If CNTK's grammar finds none, it returns NaN without moving. */
    double takeNumber() throws IOException {
        int start = signEnd(0);
        int end = digitsEnd(start);
        boolean valid = end > start;
        boolean bareDot = false;
        if (peek(end) == '.') {
            start = end + 1;
            end = digitsEnd(start);
            bareDot = end == start;
        }
        if (peek(end) == 'e' || peek(end) == 'E') {
            start = signEnd(end + 1);
            end = digitsEnd(start);
            valid &= end > start && !bareDot;
        }
        if (!valid || end >= MAX_NUMBER_CHARS) {
            return Double.NaN;
        }
        for (int i = 0; i < end; i++) {
            digits[i] = (char) window[at + i];
        }
        at += end;
        return NumberInput.parseDouble(digits, 0, end, true);
    }

    /** Returns the text that is next, in quotes, for a message. */
    String quoteNext() throws IOException {
        int length = 0;
        while (length < QUOTED_BYTES && peek(length) >= ' ') {
            length++;
        }
        return '"' + new String(window, at, length, StandardCharsets.UTF_8) + '"';
    }

    private int signEnd(int from) throws IOException {
        return peek(from) == '-' || peek(from) == '+' ? from + 1 : from;
    }

    private int digitsEnd(int from) throws IOException {
        int end = from;
        while (end < MAX_NUMBER_CHARS && isDigit(peek(end))) {
            end++;
        }
        return end;
    }

    private void refill() throws IOException {
        System.arraycopy(window, at, window, 0, limit - at);
        windowStart += at;
        limit -= at;
        at = 0;
        limit += in.readNBytes(window, limit, window.length - limit);
        drained = limit < window.length;
        task.reach(in.position());
    }
}
