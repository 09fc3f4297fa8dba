package io.millrace.internal.view;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.memory.DirectMemory;
import io.millrace.schema.ElementType;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/** Converts runs of numbers as a writer does: floats round to a float type, and all else must fit exactly. For one thread. */
final class Conversion {
    /** What {@link #run} returns when every element fits. */
    static final int ALL_FIT = Converter.ALL_FIT;

    private static final int LEAST_FOR_KERNELS = 16;

    private final ElementType from;
    private final ElementType to;
    private final boolean kernelsAgree;
    private final Arithmetic none = Arithmetic.none();
    private final Destination tile = new Destination();
    private @Nullable Converter converter;

    Conversion(ElementType from, ElementType to) {
        this.from = from;
        this.to = to;
        // The kernels would truncate a float, and round an integer that is too wide for a float type.
        kernelsAgree = from.isFloat() ? to.isFloat() : to.isInteger() || from.bytes() < to.bytes();
    }

    /** Returns the first element that does not fit, or {@link #ALL_FIT}. */
    int run(DirectBuffer source, int at, int count, MutableDirectBuffer target, int offset) {
        if (kernelsAgree && count >= LEAST_FOR_KERNELS) {
            return runKernels(source, at, count, target, offset);
        }
        for (int i = 0; i < count; i++) {
            if (!Elements.convert(from, source, at + i * from.bytes(), to, target, offset + i * to.bytes())) {
                return i;
            }
        }
        return ALL_FIT;
    }

    private int runKernels(DirectBuffer source, int at, int count, MutableDirectBuffer target, int offset) {
        if (converter == null) {
            converter = new Converter(from, to, none);
            tile.wrap(DirectMemory.allocate(Converter.TILE * to.bytes()));
        }
        for (int done = 0; done < count; done += Converter.TILE) {
            int length = Math.min(Converter.TILE, count - done);
            int misfit = converter.copy(source, at + done * from.bytes(), length, none, tile, 0);
            if (misfit != ALL_FIT) {
                return done + misfit;
            }
            target.putBytes(offset + done * to.bytes(), tile.bytes(), 0, length * to.bytes());
        }
        return ALL_FIT;
    }
}
