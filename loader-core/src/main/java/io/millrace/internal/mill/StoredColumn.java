package io.millrace.internal.mill;

import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.source.Conversion;
import io.millrace.source.Spans;
import io.millrace.source.ValueLayout;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/** A column's values as they lie in another dataset: the entries of some spans. For one thread. */
public final class StoredColumn implements ColumnInput {
    private final Column column;
    private final int index;
    private final Spans spans;
    private final Column other;
    private final Conversion conversion;
    private final boolean hasMissing;
    private final boolean alike;
    private final boolean sameShape;
    private final int[] variableAxes;
    private final int lastSize;
    private long firstRecord;

    public StoredColumn(Column column, int index, Spans spans, boolean hasMissing) {
        this.hasMissing = hasMissing;
        this.column = column;
        this.index = index;
        this.spans = spans;
        other = spans.column();
        ElementType type = column.type();
        conversion = new Conversion(other.type(), type);
        alike = other.isSparse() == column.isSparse()
                && (type.isNumeric() ? other.type().isNumeric() : other.type() == type)
                && other.rank() == column.rank();
        sameShape = alike && Arrays.equals(column.shape(), other.shape());
        variableAxes = IntStream.range(0, column.rank())
                .filter(axis -> column.size(axis) == Column.VARIABLE)
                .toArray();
        lastSize = new ValueLayout(other).sizeCount() - 1;
    }

    public Spans spans() {
        return spans;
    }

    /** Checks the shapes of entries {@code from} to {@code to} (exclusive), of which the first becomes {@code record}. */
    public void check(int from, int to, long record) {
        firstRecord = record - from;
        for (int entry = from; entry < to && !(sameShape && column.isFixed()); entry++) {
            if (!sameShape && !fits(entry)) {
                int[] shape = new int[other.rank()];
                for (int axis = 0; axis < shape.length; axis++) {
                    shape[axis] = spans.axis(entry, axis);
                }
                throw refusal(entry, "cannot take " + other.signature() + " of shape " + Arrays.toString(shape));
            }
            if (byteLength(entry) > Limits.RECORD_BYTES) {
                throw refusal(entry, Refusals.TOO_LARGE);
            }
        }
    }

    @Override
    public int index() {
        return index;
    }

    @Override
    public long byteLength(int entry) {
        int growth = column.type().bytes() - other.type().bytes();
        return spans.byteLength(entry) + (growth == 0 ? 0 : (long) growth * spans.elements(entry));
    }

    @Override
    public int size(int entry, int which) {
        if (sameShape) {
            return spans.size(entry, which);
        }
        return which < variableAxes.length ? spans.axis(entry, variableAxes[which]) : spans.size(entry, lastSize);
    }

    @Override
    public void copyValue(int entry, UnsafeBuffer target, int offset) {
        int numbers = conversion.isCopy() ? 0 : spans.elements(entry);
        int at = spans.offset(entry);
        int misfit = numbers == 0
                ? Conversion.ALL_FIT
                : hasMissing
                        ? conversion.runWithMissing(spans.buffer(entry), at, numbers, target, offset)
                        : conversion.run(spans.buffer(entry), at, numbers, target, offset);
        if (misfit != Conversion.ALL_FIT) {
            int place = at + misfit * other.type().bytes();
            throw refusal(entry, Refusals.misfit(Elements.getNumber(other.type(), spans.buffer(entry), place)));
        }
        int converted = numbers * other.type().bytes();
        int rest = spans.byteLength(entry) - converted;
        if (rest > 0) {
            target.putBytes(offset + numbers * column.type().bytes(), spans.buffer(entry), at + converted, rest);
        }
    }

    @Override
    public void copyFixed(int from, int to, UnsafeBuffer rows, int offset, int stride) {
        if (conversion.isCopy() && spans.byteLength(from) > 0) {
            spans.gather(from, to, 0, spans.byteLength(from), rows, offset, stride);
        } else {
            ColumnInput.super.copyFixed(from, to, rows, offset, stride);
        }
    }

    private boolean fits(int entry) {
        boolean fits = alike;
        for (int axis = 0; fits && axis < column.rank(); axis++) {
            fits = column.size(axis) == Column.VARIABLE || column.size(axis) == spans.axis(entry, axis);
        }
        return fits;
    }

    private IllegalArgumentException refusal(int entry, String fault) {
        return Refusals.of(firstRecord + entry, column, fault);
    }
}
