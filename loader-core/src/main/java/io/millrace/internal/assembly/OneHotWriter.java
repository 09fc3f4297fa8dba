package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;

/** Writes whole numbers as one-hot vectors. */
final class OneHotWriter extends IndexWriter {
    private final ElementType stored;
    private final long min;
    private final long max;

    OneHotWriter(Context context, Content.OneHot range) {
        super(context, labelShape(context.input(), true), (int) (range.max() - range.min() + 1));
        stored = input.column().type();
        min = range.min();
        max = range.max();
    }

    @Override
    int index(int entry, int cell, Step step) throws DataException {
        int offset = input.offset(entry) + cell * stored.bytes();
        long label;
        boolean whole;
        if (stored.isFloat()) {
            double value = Elements.getDouble(stored, input.buffer(entry), offset);
            label = (long) value;
            whole = (double) label == value;
        } else {
            label = Elements.getLong(stored, input.buffer(entry), offset);
            whole = label >= 0 || stored != ElementType.UINT64;
        }
        if (!whole || label < min || label > max) {
            throw fault(
                    step,
                    entry,
                    "holds " + Elements.getNumber(stored, input.buffer(entry), offset)
                            + ", but one-hot needs a whole number from " + min + " to " + max);
        }
        return (int) (label - min);
    }
}
