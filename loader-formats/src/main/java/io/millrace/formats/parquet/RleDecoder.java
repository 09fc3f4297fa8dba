package io.millrace.formats.parquet;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Decodes Parquet's hybrid of run lengths and packed bits in bulk. The library's decoder takes a call for each number. */
final class RleDecoder {
    /** How many bytes an array must have after its last run. */
    static final int SLACK = Long.BYTES;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;
    private final int end;
    private final int width;
    private final long mask;
    private int next;

    // Of the current run.
    private long left;
    private boolean packed;
    private long bit;
    private int value;

    /** Takes numbers of {@code width} bits from the remaining bytes. */
    RleDecoder(ByteBuffer runs, int width) throws IOException {
        if (width < 0 || width > Integer.SIZE) {
            throw new IOException("a page has numbers of " + width + " bits");
        }
        this.width = width;
        bytes = runs.array();
        next = runs.arrayOffset() + runs.position();
        end = next + runs.remaining();
        mask = (1L << width) - 1;
        left = width == 0 ? Long.MAX_VALUE : 0;
    }

    /** Reads so many numbers, and tells whether they were all of one run of the same. */
    boolean read(int[] target, int count) throws IOException {
        boolean same = true;
        for (int done = 0; done < count; ) {
            while (left == 0) {
                startRun();
            }
            int some = (int) Math.min(left, count - done);
            same &= !packed && some == count;
            if (packed) {
                unpack(target, done, some);
            } else {
                Arrays.fill(target, done, done + some, value);
            }
            left -= some;
            done += some;
        }
        return same;
    }

    private void unpack(int[] target, int from, int count) throws IOException {
        if (bit + (long) count * width > (long) end * Byte.SIZE) {
            throw cutShort();
        }
        long at = bit;
        for (int index = from; index < from + count; index++, at += width) {
            target[index] = (int) ((long) LONGS.get(bytes, (int) (at >>> 3)) >>> (at & 7) & mask);
        }
        bit = at;
    }

    private void startRun() throws IOException {
        long header = 0;
        for (int shift = 0, part = -1; part < 0; shift += 7) {
            if (next >= end || shift > Integer.SIZE) {
                throw cutShort();
            }
            part = bytes[next++];
            header |= (part & 0x7fL) << shift;
        }
        packed = (header & 1) != 0;
        left = (header >>> 1) * (packed ? Byte.SIZE : 1);
        long length = packed ? (header >>> 1) * width : (width + Byte.SIZE - 1) / Byte.SIZE;
        if (!packed && length > end - next) {
            throw cutShort();
        }
        bit = (long) next * Byte.SIZE;
        value = (int) ((long) LONGS.get(bytes, next) & mask);
        next = (int) Math.min(end, next + length);
    }

    private static IOException cutShort() {
        return new IOException("a page ends before its values do");
    }
}
