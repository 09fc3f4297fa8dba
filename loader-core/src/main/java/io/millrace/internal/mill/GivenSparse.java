package io.millrace.internal.mill;

import io.millrace.schema.Column;
import org.agrona.concurrent.UnsafeBuffer;

/** A block's sparse column. */
final class GivenSparse extends GivenColumn {
    private final NumberReader numbers;
    private final int[] counts;
    private final int[] indices;
    private final int[] sampleStarts;

    GivenSparse(Column column, int index, long firstRecord, int records, Given given, NumberReader numbers) {
        super(column, index, firstRecord, records, given, given.counts().length);
        this.numbers = numbers;
        counts = given.counts();
        indices = given.indices();
        if (indices.length != numbers.count()) {
            throw refusal(0, "was given " + indices.length + " indices but " + numbers.count() + " values");
        }
        sampleStarts = startsOf(counts, indices.length, "entries");
        int dimension = column.size(1);
        for (int entry = 0; entry < indices.length; entry++) {
            if (indices[entry] < 0 || indices[entry] >= dimension) {
                throw refusalAt(entry, "has the index " + indices[entry] + ", outside its dimension of " + dimension);
            }
        }
        numbers.check(this::refusalAt);
    }

    @Override
    public long byteLength(int record) {
        return (long) lastSize(record) * (column.type().bytes() + Integer.BYTES)
                + (long) size(record, 0) * Integer.BYTES;
    }

    @Override
    int lastSize(int record) {
        return firstEntry(record + 1) - firstEntry(record);
    }

    @Override
    public void copyValue(int record, UnsafeBuffer target, int offset) {
        numbers.read(firstEntry(record), lastSize(record), target, offset);
        int at = offset + lastSize(record) * column.type().bytes();
        for (int entry = firstEntry(record); entry < firstEntry(record + 1); entry++, at += Integer.BYTES) {
            target.putInt(at, indices[entry]);
        }
        for (int sample = start(record); sample < start(record + 1); sample++, at += Integer.BYTES) {
            target.putInt(at, counts[sample]);
        }
    }

    @Override
    public int missingCount() {
        return numbers.missingCount();
    }

    @Override
    public boolean hasMissingBefore(int end) {
        return numbers.hasMissingBefore(firstEntry(end));
    }

    private int firstEntry(int record) {
        return sampleStarts[start(record)];
    }

    private IllegalArgumentException refusalAt(int entry, String fault) {
        int record = 0;
        while (firstEntry(record + 1) <= entry) {
            record++;
        }
        return refusal(record, fault);
    }
}
