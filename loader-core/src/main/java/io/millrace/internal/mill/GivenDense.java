package io.millrace.internal.mill;

import io.millrace.schema.Column;
import org.agrona.concurrent.UnsafeBuffer;

/** A block's column of dense numbers. */
final class GivenDense extends GivenColumn {
    private final NumberReader numbers;

    GivenDense(Column column, int index, long firstRecord, int records, Given given, NumberReader numbers) {
        super(column, index, firstRecord, records, given, numbers.count());
        this.numbers = numbers;
        numbers.check((element, fault) -> refusal(recordOf(element), fault));
    }

    @Override
    public long byteLength(int record) {
        return (long) (start(record + 1) - start(record)) * column.type().bytes();
    }

    @Override
    public void copyValue(int record, UnsafeBuffer target, int offset) {
        numbers.read(start(record), start(record + 1) - start(record), target, offset);
    }

    @Override
    public void copyFixed(int from, int to, UnsafeBuffer rows, int offset, int stride) {
        numbers.readApart(start(from), start(1), to - from, rows, offset, stride);
    }

    @Override
    public int missingCount() {
        return numbers.missingCount();
    }

    @Override
    public boolean hasMissingBefore(int end) {
        return numbers.hasMissingBefore(start(end));
    }
}
