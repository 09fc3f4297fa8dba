package io.millrace.internal.mill;

import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.source.Source;
import io.millrace.source.ValueLayout;
import java.util.OptionalInt;

/**
 * Where each column sits in a record's row. Keeping a record together lets a shuffled read fetch all of its fixed
 * columns with the fewest cache misses.
 *
 * <pre>
 * | fixed values, in schema order | nominal length, if any | per variable column: offset, sizes |
 * </pre>
 */
public final class RowLayout {
    private final int[] offsets;
    private final int[] lengths;
    private final boolean[] fixed;
    private final int nominalLengthOffset;
    private final int rowBytes;
    private final boolean oneSequence;

    public RowLayout(Schema schema) {
        int count = schema.columns().size();
        offsets = new int[count];
        lengths = new int[count];
        fixed = new boolean[count];
        long total = 0;
        for (int i = 0; i < count; i++) {
            Column column = schema.column(i);
            fixed[i] = column.isFixed() && !column.isEncoded();
            lengths[i] = fixed[i]
                    ? column.fixedElements() * column.type().bytes()
                    : Integer.BYTES * (1 + ValueLayout.stored(column).sizeCount());
            total += lengths[i];
        }
        if (total > Limits.RECORD_BYTES) {
            throw new IllegalArgumentException("a record needs " + total + " bytes, past the limit of 1 GiB");
        }
        oneSequence = schema.columns().stream().noneMatch(Column::isEncoded)
                && schema.columns().stream().filter(column -> !column.isFixed()).count() == 1;
        nominalLengthOffset = assignOffsets(true, 0);
        rowBytes = assignOffsets(false, nominalLengthOffset + (schema.hasNominalLengths() ? Integer.BYTES : 0));
    }

    public int rowBytes() {
        return rowBytes;
    }

    /** Returns where a fixed column's value, or a variable column's offset and sizes, start in the row. */
    public int offset(int column) {
        return column == Source.NOMINAL_LENGTH ? nominalLengthOffset : offsets[column];
    }

    /** Returns the bytes that a column takes in the row. */
    public int length(int column) {
        return lengths[column];
    }

    /** Returns how many sizes follow a variable column's offset. */
    int sizeCount(int column) {
        return lengths[column] / Integer.BYTES - 1;
    }

    public boolean isFixed(int column) {
        return column == Source.NOMINAL_LENGTH || fixed[column];
    }

    /** Tells whether nothing lies between a column's values for one record and the next. */
    boolean isUnbroken(int column) {
        return isFixed(column) ? lengths[column] == rowBytes : oneSequence;
    }

    /** Implements {@link Source#distance}. */
    public OptionalInt distance(int column, int other) {
        return isFixed(column) && isFixed(other) ? OptionalInt.of(offset(other) - offset(column)) : OptionalInt.empty();
    }

    private int assignOffsets(boolean ofFixed, int start) {
        int next = start;
        for (int i = 0; i < offsets.length; i++) {
            if (fixed[i] == ofFixed) {
                offsets[i] = next;
                next += lengths[i];
            }
        }
        return next;
    }
}
