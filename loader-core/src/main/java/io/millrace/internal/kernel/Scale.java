package io.millrace.internal.kernel;

import org.jspecify.annotations.Nullable;

/** A factor, with its products for every byte. For one thread, and for bytes of one signedness. */
final class Scale {
    private final float factor;
    private float @Nullable [] table;

    Scale(float factor) {
        this.factor = factor;
    }

    float factor() {
        return factor;
    }

    /** Returns the scaled value of each byte, widened with the given {@linkplain Kernels#mask mask}. */
    float[] table(int mask) {
        if (table == null) {
            table = new float[256];
            for (int bits = 0; bits < table.length; bits++) {
                table[bits] = ((byte) bits & mask) * factor;
            }
        }
        return table;
    }
}
