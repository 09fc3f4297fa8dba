package io.millrace.source;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.ElementType;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * Converts runs of little-endian numbers as a writer does: floats round to a float type, and all else must fit exactly.
 * Any threads may share it.
 */
public record Conversion(ElementType from, ElementType to) {
    /** What {@link #run} returns when every element fits. */
    public static final int ALL_FIT = Converter.ALL_FIT;

    private static final int LEAST_FOR_KERNELS = 16;
    private static final ThreadLocal<Tiles> TILES = ThreadLocal.withInitial(Tiles::new);

    /** One thread's working memory, which all columns share. */
    private static final class Tiles {
        final Arithmetic none = Arithmetic.none();
        final Destination output = new Destination().wrap(ByteBuffer.allocate(Converter.TILE * Long.BYTES));
        final Map<Conversion, Converter> converters = new HashMap<>();
    }

    /** Tells whether the bytes stay as they are. Those of bools do not, since files may hold any byte for true. */
    public boolean isCopy() {
        return from == to && to != ElementType.BOOL;
    }

    /** Converts {@code count} elements, and returns the first that does not fit, or {@link #ALL_FIT}. */
    public int run(DirectBuffer source, int at, int count, MutableDirectBuffer target, int offset) {
        if (isCopy()) {
            Elements.copy(source, at, target, offset, count * to.bytes());
            return ALL_FIT;
        }
        if (count >= LEAST_FOR_KERNELS && kernelsAgree()) {
            return runKernels(source, at, count, target, offset);
        }
        for (int i = 0; i < count; i++) {
            if (!Elements.convert(from, source, at + i * from.bytes(), to, target, offset + i * to.bytes())) {
                return i;
            }
        }
        return ALL_FIT;
    }

    /** Like {@link #run}, for a column that has missing values. They stay missing, and no number becomes one. */
    public int runWithMissing(DirectBuffer source, int at, int count, MutableDirectBuffer target, int offset) {
        if (isCopy() || (from.isFloat() && to.isFloat())) {
            return run(source, at, count, target, offset);
        }
        for (int i = 0; i < count; i++) {
            int read = at + i * from.bytes();
            int written = offset + i * to.bytes();
            if (to.canBeMissing() && Elements.isMissing(from, source, read)) {
                Elements.putMissing(to, target, written);
            } else if (!Elements.convert(from, source, read, to, target, written)
                    || (to.canBeMissing() && Elements.isMissing(to, target, written))) {
                return i;
            }
        }
        return ALL_FIT;
    }

    /** The kernels would truncate a float, and round an integer that is too wide for a float type. */
    private boolean kernelsAgree() {
        return from.isFloat() ? to.isFloat() : to.isInteger() || to.holds(from);
    }

    private int runKernels(DirectBuffer source, int at, int count, MutableDirectBuffer target, int offset) {
        Tiles tiles = TILES.get();
        Converter converter =
                tiles.converters.computeIfAbsent(this, key -> new Converter(key.from, key.to, Arithmetic.none()));
        for (int done = 0; done < count; done += Converter.TILE) {
            int length = Math.min(Converter.TILE, count - done);
            int misfit = converter.copy(source, at + done * from.bytes(), length, tiles.none, tiles.output, 0);
            if (misfit != ALL_FIT) {
                return done + misfit;
            }
            target.putBytes(offset + done * to.bytes(), tiles.output.bytes(), 0, length * to.bytes());
        }
        return ALL_FIT;
    }
}
