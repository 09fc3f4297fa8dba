package io.millrace.internal.io;

import java.lang.ref.Reference;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The loops that decide the speed of a shuffled read: pulling scattered values into the cache, and copying them out.
 * For one thread.
 *
 * <p>They wait on memory, and a processor keeps more misses in flight the fewer instructions lie between them. A bounds
 * check on every load makes them several times slower, so the caller checks all bounds beforehand.
 */
public final class Gather {
    private static final int LINE_BYTES = 64;
    private static final int MAX_LINES = 1024;
    private static final int MAX_WORDWISE_BYTES = 64;

    private final AddressTable table;
    private long[] lines = {};

    @SuppressWarnings("unused") // Keeps the compiler from dropping the loads that touch.
    private int touched;

    public Gather(AddressTable table) {
        this.table = table;
    }

    /** Copies bytes that an entry has to a place that the target has. */
    public void copy(int entry, int shift, int length, UnsafeBuffer target, int offset) {
        try {
            RawMemory.copy(
                    table.addresses()[entry] + shift, target.byteArray(), target.addressOffset() + offset, length);
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        } finally {
            Reference.reachabilityFence(table);
            Reference.reachabilityFence(target);
        }
    }

    /** Loads each cache line of the first {@code bytes} of some entries, which are all that long. */
    public void touch(int from, int to, int bytes) {
        try {
            int last = bytes - Integer.BYTES;
            int at = 0;
            for (; last - at > LINE_BYTES; at += 3 * LINE_BYTES) {
                touched ^= touchThree(from, to, at, at + LINE_BYTES, Math.min(at + 2 * LINE_BYTES, last));
            }
            if (at < last) {
                touched ^= touchTwo(from, to, at, last);
            } else if (bytes > 0 && at - LINE_BYTES < last) {
                touched ^= touchOne(from, to, bytes - 1);
            }
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        } finally {
            Reference.reachabilityFence(table);
        }
    }

    /** Loads each cache line of the first {@code maxBytes} of some entries of different lengths. */
    public void touch(int from, int to, int[] byteLengths, int maxBytes) {
        if (lines.length == 0) {
            lines = new long[MAX_LINES];
        }
        long[] addresses = table.addresses();
        int count = 0;
        for (int entry = from; entry < to; entry++) {
            int length = Math.min(byteLengths[entry], maxBytes);
            long end = length == 0 ? 0 : addresses[entry] + length;
            // A page is a whole number of lines, so the start of a line is readable if any of the line is.
            for (long line = addresses[entry] & -LINE_BYTES; line < end; line += LINE_BYTES) {
                if (count == MAX_LINES) {
                    touchLines(count);
                    count = 0;
                }
                lines[count++] = line;
            }
        }
        touchLines(count);
    }

    /** Copies bytes that each of some entries has, to places {@code stride} apart that the target has. */
    public void gather(int from, int to, int shift, int length, UnsafeBuffer target, int offset, int stride) {
        byte[] array = target.byteArray();
        long first = target.addressOffset() + offset - (long) from * stride;
        long[] sources = table.addresses();
        try {
            if (length == Integer.BYTES) {
                for (int entry = from; entry < to; entry++) {
                    RawMemory.copyInt(sources[entry] + shift, array, first + (long) entry * stride);
                }
            } else if (length == Byte.BYTES || length == Short.BYTES) {
                for (int entry = from; entry < to; entry++) {
                    RawMemory.copyNarrow(sources[entry] + shift, array, first + (long) entry * stride, length);
                }
            } else if (length >= Long.BYTES && length <= MAX_WORDWISE_BYTES) {
                for (int done = 0; done < length; done += Long.BYTES) {
                    long word = Math.min(done, length - Long.BYTES);
                    for (int entry = from; entry < to; entry++) {
                        RawMemory.copyLong(sources[entry] + shift + word, array, first + word + (long) entry * stride);
                    }
                }
            } else {
                for (int entry = from; entry < to; entry++) {
                    RawMemory.copy(sources[entry] + shift, array, first + (long) entry * stride, length);
                }
            }
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        } finally {
            Reference.reachabilityFence(table);
            Reference.reachabilityFence(target);
        }
    }

    /** Copies {@code bytes} from each of some places that the entries have, entry after entry, to an array with room. */
    public void pick(int from, int to, int[] shifts, int bytes, byte[] target, long offset) {
        long[] sources = table.addresses();
        long stride = (long) shifts.length * bytes;
        try {
            for (int column = 0; column < shifts.length; column++) {
                long shift = shifts[column];
                long at = offset + (long) column * bytes;
                if (bytes == Integer.BYTES) {
                    for (int entry = from; entry < to; entry++, at += stride) {
                        RawMemory.copyInt(sources[entry] + shift, target, at);
                    }
                } else if (bytes == Long.BYTES) {
                    for (int entry = from; entry < to; entry++, at += stride) {
                        RawMemory.copyLong(sources[entry] + shift, target, at);
                    }
                } else {
                    for (int entry = from; entry < to; entry++, at += stride) {
                        RawMemory.copyNarrow(sources[entry] + shift, target, at, bytes);
                    }
                }
            }
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        } finally {
            Reference.reachabilityFence(table);
        }
    }

    private int touchThree(int from, int to, long first, long second, long third) throws Throwable {
        long[] starts = table.addresses();
        int bits = 0;
        for (int entry = from; entry < to; entry++) {
            long start = starts[entry];
            bits ^= RawMemory.getInt(start + first)
                    ^ RawMemory.getInt(start + second)
                    ^ RawMemory.getInt(start + third);
        }
        return bits;
    }

    private int touchTwo(int from, int to, long first, long second) throws Throwable {
        long[] starts = table.addresses();
        int bits = 0;
        for (int entry = from; entry < to; entry++) {
            bits ^= RawMemory.getInt(starts[entry] + first) ^ RawMemory.getInt(starts[entry] + second);
        }
        return bits;
    }

    private int touchOne(int from, int to, long at) throws Throwable {
        long[] starts = table.addresses();
        int bits = 0;
        for (int entry = from; entry < to; entry++) {
            bits ^= RawMemory.getByte(starts[entry] + at);
        }
        return bits;
    }

    private void touchLines(int count) {
        long[] starts = lines;
        int bits = 0;
        try {
            for (int i = 0; i < count; i++) {
                bits ^= RawMemory.getInt(starts[i]);
            }
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        } finally {
            Reference.reachabilityFence(table);
        }
        touched ^= bits;
    }
}
