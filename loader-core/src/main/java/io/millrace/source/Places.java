package io.millrace.source;

import java.lang.ref.Reference;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The memory that each entry of some {@link Spans} lies in, and the two loops that decide the speed of a shuffled read.
 *
 * <p>Those loops wait on memory, and a processor keeps more misses in flight the fewer instructions lie between them: a
 * bounds check on every load makes them several times slower. So an entry is checked once, when it is pointed at a
 * buffer, and then read by its address. This object holds the buffers, which keeps the addresses valid.
 */
final class Places {
    private static final int NOWHERE = -1;
    private static final int LINE_BYTES = 64;
    private static final int MAX_KEPT_BUFFERS = 4096;
    private static final int CELLS_PER_SLOT = 4;
    private static final int MAX_LINES = 1024;
    private static final int MAX_WORDWISE_BYTES = 64;

    // Entries name their buffer by its slot, since storing a reference for each would pay the collector's barrier.
    // Slots outlast a load, so that a folder's shards need storing only once.
    private UnsafeBuffer[] buffers = new UnsafeBuffer[4];
    private long[] bufferAddresses = new long[4];
    private int[] recentSlots = new int[CELLS_PER_SLOT * buffers.length];
    private int bufferCount;
    private int[] slots = {};
    private long[] addresses = {};
    private long[] lines = {};

    @SuppressWarnings("unused") // Keeps the compiler from dropping the loads that touch.
    private int touched;

    /** Starts over with some entries that point nowhere. */
    void clear(int count) {
        if (count > slots.length) {
            slots = new int[count + count / 4];
            addresses = new long[slots.length];
        }
        Arrays.fill(slots, 0, count, NOWHERE);
        if (bufferCount > MAX_KEPT_BUFFERS) {
            bufferCount = 0;
        }
    }

    /** Returns a slot that holds an off-heap buffer: the one that it had before, if that is remembered. */
    int attach(UnsafeBuffer buffer) {
        long address = buffer.addressOffset();
        int cell = (int) ((address * 0x9e3779b97f4a7c15L) >>> Integer.SIZE) & (recentSlots.length - 1);
        int slot = recentSlots[cell];
        if (slot < bufferCount && same(buffers[slot], buffer) && bufferAddresses[slot] == address) {
            return slot;
        }
        if (bufferCount == buffers.length) {
            buffers = Arrays.copyOf(buffers, 2 * bufferCount);
            bufferAddresses = Arrays.copyOf(bufferAddresses, buffers.length);
            recentSlots = new int[CELLS_PER_SLOT * buffers.length];
        }
        buffers[bufferCount] = buffer;
        bufferAddresses[bufferCount] = address;
        recentSlots[cell] = bufferCount;
        return bufferCount++;
    }

    /** Points an entry at bytes that the caller has checked to lie within a slot's buffer. */
    void point(int entry, int slot, int offset) {
        slots[entry] = slot;
        addresses[entry] = bufferAddresses[slot] + offset;
    }

    void forget(int entry) {
        slots[entry] = NOWHERE;
    }

    /** Refuses entries that point nowhere, whose addresses are stale. */
    void checkPointed(int from, int to) {
        int any = 0;
        for (int entry = from; entry < to; entry++) {
            any |= slots[entry];
        }
        if (any < 0) {
            throw new IllegalStateException("the source has not located all of its entries");
        }
    }

    UnsafeBuffer buffer(int entry) {
        return buffers[slots[entry]];
    }

    int offset(int entry) {
        return (int) (addresses[entry] - bufferAddresses[slots[entry]]);
    }

    /** Makes entry {@code from + i} what {@code from + sources[i]} was. */
    void reorder(int from, int to, int[] sources, long[] spare) {
        for (int i = 0; i < to - from; i++) {
            spare[i] = (long) slots[from + sources[i]] << Integer.SIZE | offset(from + sources[i]);
        }
        for (int i = 0; i < to - from; i++) {
            point(from + i, (int) (spare[i] >>> Integer.SIZE), (int) spare[i]);
        }
    }

    /** Loads each cache line of the first {@code bytes} of some entries, which are all that long. */
    void touch(int from, int to, int bytes) {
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
            throw RawMemory.rethrown(e);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Loads each cache line of the first {@code maxBytes} of some entries of different lengths. */
    void touch(int from, int to, int[] byteLengths, int maxBytes) {
        if (lines.length == 0) {
            lines = new long[MAX_LINES];
        }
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
    void gather(int from, int to, int shift, int length, UnsafeBuffer target, int offset, int stride) {
        byte[] array = target.byteArray();
        long first = target.addressOffset() + offset - (long) from * stride;
        long[] sources = addresses;
        try {
            if (length == Integer.BYTES) {
                for (int entry = from; entry < to; entry++) {
                    RawMemory.copyInt(sources[entry] + shift, array, first + (long) entry * stride);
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
            throw RawMemory.rethrown(e);
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(target);
        }
    }

    private int touchThree(int from, int to, long first, long second, long third) throws Throwable {
        long[] starts = addresses;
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
        long[] starts = addresses;
        int bits = 0;
        for (int entry = from; entry < to; entry++) {
            bits ^= RawMemory.getInt(starts[entry] + first) ^ RawMemory.getInt(starts[entry] + second);
        }
        return bits;
    }

    private int touchOne(int from, int to, long at) throws Throwable {
        long[] starts = addresses;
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
            throw RawMemory.rethrown(e);
        } finally {
            Reference.reachabilityFence(this);
        }
        touched ^= bits;
    }

    @SuppressWarnings("ReferenceEquality") // Buffers are equal by content.
    private static boolean same(UnsafeBuffer one, UnsafeBuffer other) {
        return one == other;
    }
}
