package io.millrace.internal.kernel;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** {@link ColumnTotals} with a column in each lane. */
final class VectorColumnTotals extends ColumnTotals {
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;

    static boolean fitsVectors() {
        return COLUMNS % DOUBLES.length() == 0;
    }

    @Override
    public void add(byte[] rows, int offset, int stride, int count) {
        for (int column = 0; column < COLUMNS; column += DOUBLES.length()) {
            DoubleVector min = DoubleVector.fromArray(DOUBLES, least, column);
            DoubleVector max = DoubleVector.fromArray(DOUBLES, greatest, column);
            DoubleVector sum = DoubleVector.fromArray(DOUBLES, sums, column);
            DoubleVector squared = DoubleVector.fromArray(DOUBLES, squares, column);
            for (int row = 0; row < count; row++) {
                DoubleVector values =
                        VectorKernels.floatsAsDoublesAt(rows, offset + row * stride + column * Float.BYTES);
                min = min.blend(values, values.lt(min));
                max = max.blend(values, max.lt(values));
                sum = sum.add(values);
                squared = squared.add(values.mul(values));
            }
            min.intoArray(least, column);
            max.intoArray(greatest, column);
            sum.intoArray(sums, column);
            squared.intoArray(squares, column);
        }
    }
}
