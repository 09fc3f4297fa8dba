package io.millrace.internal.mill;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.kernel.Strides;
import io.millrace.schema.ElementType;
import io.millrace.source.Conversion;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.BitSet;
import java.util.function.BiFunction;
import org.agrona.concurrent.UnsafeBuffer;

/** Reads a caller's numbers as a column's type, with the missing ones marked. Targets wrap whole arrays. For any threads. */
final class NumberReader {
    private static final int TILE = 2048;
    private static final int TILE_BYTES = TILE * Long.BYTES;
    /** Longer values go straight to their rows. Shorter ones are read together, and then spread. */
    private static final int MAX_SPREAD_BYTES = 512;

    private static final ThreadLocal<Tiles> TILES = ThreadLocal.withInitial(Tiles::new);

    private final Buffer buffer;
    private final Conversion conversion;
    private final int givenBytes;
    private final int storedBytes;
    private final int count;
    private final BitSet missing;
    private final int firstMissing;

    private static final class Tiles {
        final UnsafeBuffer given = new UnsafeBuffer(new byte[TILE_BYTES]);
        final UnsafeBuffer stored = new UnsafeBuffer(new byte[TILE_BYTES]);
    }

    NumberReader(Given.Numbers numbers, ElementType stored, BitSet missing) {
        ElementType given = numbers.type();
        if (given == null) {
            given = stored == ElementType.UINT8 ? stored : ElementType.INT8;
        }
        this.missing = missing;
        buffer = numbers.buffer();
        conversion = new Conversion(given, stored);
        givenBytes = given.bytes();
        storedBytes = stored.bytes();
        count = buffer instanceof ByteBuffer ? buffer.limit() / givenBytes : buffer.limit();
        int first = missing.nextSetBit(0);
        firstMissing = first < 0 ? count : Math.min(first, count);
    }

    int count() {
        return count;
    }

    int missingCount() {
        return firstMissing == count ? 0 : missing.get(0, count).cardinality();
    }

    boolean hasMissingBefore(int end) {
        return firstMissing < end;
    }

    /** Throws the refusal of the first element that the column cannot hold, if there is one. */
    void check(BiFunction<Integer, String, IllegalArgumentException> refusal) {
        if (hasMissingBefore(count) && !conversion.to().canBeMissing()) {
            throw refusal.apply(firstMissing, Refusals.NO_MISSING_VALUES);
        }
        for (int first = 0; !conversion.isCopy() && first < count; first += Math.min(TILE, count - first)) {
            Tiles tiles = TILES.get();
            int misfit = convert(first, Math.min(TILE, count - first), tiles.stored, 0);
            if (misfit != Conversion.ALL_FIT) {
                Number value = Elements.getNumber(conversion.from(), tiles.given, misfit * givenBytes);
                throw refusal.apply(first + misfit, Refusals.misfit(value));
            }
        }
    }

    /** Reads {@code length} elements from element {@code first} on. */
    void read(int first, int length, UnsafeBuffer target, int offset) {
        if (conversion.isCopy() && !hasMissingBefore(first + length)) {
            copy(first, length, target.byteArray(), offset);
            return;
        }
        for (int done = 0; done < length; done += TILE) {
            if (convert(first + done, Math.min(TILE, length - done), target, offset + done * storedBytes)
                    != Conversion.ALL_FIT) {
                throw new IllegalStateException("a block's values changed while it was being appended");
            }
        }
    }

    /** Reads some values of {@code length} elements each, to places {@code stride} bytes apart. */
    void readApart(int first, int length, int values, UnsafeBuffer target, int offset, int stride) {
        int bytes = length * storedBytes;
        if (bytes == stride || bytes == 0) {
            read(first, length * values, target, offset);
        } else if (bytes > MAX_SPREAD_BYTES) {
            for (int i = 0; i < values; i++) {
                read(first + i * length, length, target, offset + i * stride);
            }
        } else if (conversion.isCopy() && buffer instanceof ByteBuffer given && given.hasArray()) {
            Strides.spread(
                    given.array(),
                    given.arrayOffset() + first * storedBytes,
                    target.byteArray(),
                    offset,
                    stride,
                    bytes,
                    values);
            int end = first + values * length;
            for (int gap = nextMissing(first, end); gap < end; gap = nextMissing(gap + 1, end)) {
                int at = offset + (gap - first) / length * stride + (gap - first) % length * storedBytes;
                Elements.putMissing(conversion.to(), target, at);
            }
        } else {
            UnsafeBuffer tile = TILES.get().stored;
            for (int done = 0, step = TILE_BYTES / bytes; done < values; done += step) {
                int some = Math.min(step, values - done);
                read(first + done * length, some * length, tile, 0);
                Strides.spread(tile.byteArray(), 0, target.byteArray(), offset + done * stride, stride, bytes, some);
            }
        }
    }

    /** Returns the first missing element from {@code from} on, or at least {@code end} if none comes before that. */
    private int nextMissing(int from, int end) {
        int next = hasMissingBefore(end) ? missing.nextSetBit(from) : -1;
        return next < 0 ? end : next;
    }

    /** Converts up to a tile. Whatever stands in a missing element's place need not fit. */
    private int convert(int first, int length, UnsafeBuffer target, int offset) {
        UnsafeBuffer tile = TILES.get().given;
        copy(first, length, tile.byteArray(), 0);
        if (!hasMissingBefore(first + length)) {
            return conversion.run(tile, 0, length, target, offset);
        }
        BitSet gaps = missing.get(first, first + length);
        for (int i = gaps.nextSetBit(0); i >= 0; i = gaps.nextSetBit(i + 1)) {
            Elements.putBits(givenBytes, tile, i * givenBytes, 0);
        }
        int misfit = conversion.run(tile, 0, length, target, offset);
        for (int i = gaps.nextSetBit(0); i >= 0; i = gaps.nextSetBit(i + 1)) {
            Elements.putMissing(conversion.to(), target, offset + i * storedBytes);
        }
        return misfit;
    }

    private void copy(int first, int length, byte[] target, int offset) {
        if (buffer instanceof ByteBuffer bytes) {
            bytes.get(first * givenBytes, target, offset, length * givenBytes);
            return;
        }
        ByteBuffer room = ByteBuffer.wrap(target, offset, length * givenBytes).order(ByteOrder.LITTLE_ENDIAN);
        if (buffer instanceof FloatBuffer floats) {
            room.asFloatBuffer().put(0, floats, first, length);
        } else if (buffer instanceof IntBuffer ints) {
            room.asIntBuffer().put(0, ints, first, length);
        } else if (buffer instanceof LongBuffer longs) {
            room.asLongBuffer().put(0, longs, first, length);
        } else if (buffer instanceof DoubleBuffer doubles) {
            room.asDoubleBuffer().put(0, doubles, first, length);
        } else {
            room.asShortBuffer().put(0, (ShortBuffer) buffer, first, length);
        }
    }
}
