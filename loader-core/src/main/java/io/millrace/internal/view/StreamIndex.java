package io.millrace.internal.view;

import io.millrace.internal.scan.Ranges;
import io.millrace.schema.Column;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.function.IntUnaryOperator;

/** Says which record holds each sample of a stream. Records of varying length cost a few bytes each, off the heap. */
final class StreamIndex {
    private static final int TILE = 4096;
    // So many that most samples lie in the record that their cell starts in.
    private static final int CELLS_PER_RECORD = 4;
    private static final ThreadLocal<long[][]> SCRATCH = ThreadLocal.withInitial(() -> new long[2][TILE]);

    private final long records;
    private final int perRecord;
    // Both empty if all records are equally long. The guide has the record that holds every 2^shift-th sample.
    private final AscendingList starts = new AscendingList();
    private final AscendingList guide = new AscendingList();
    private final int shift;
    private long total;

    /**
     * Takes the length of every record, or {@link Column#VARIABLE} to make a pass over the column's first axis.
     *
     * @param samples how many samples a record of some length gives
     */
    StreamIndex(Source source, int column, int length, IntUnaryOperator samples) throws IOException {
        perRecord = length == Column.VARIABLE ? length : samples.applyAsInt(length);
        records = source.size();
        if (perRecord == Column.VARIABLE) {
            starts.add(0);
            Ranges.run(source.name(), records, Ranges.RECORDS, () -> reader(source, column, samples), this::addLengths);
        } else {
            total = records * perRecord;
        }
        starts.finish();
        shift = Long.SIZE - Long.numberOfLeadingZeros(total / (records * CELLS_PER_RECORD + 1));
        for (long cell = 0, record = 0; perRecord == Column.VARIABLE && cell <= (total >>> shift) + 1; cell++) {
            while (record < records && starts.get(record + 1) <= cell << shift) {
                record++;
            }
            guide.add(record);
        }
        guide.finish();
    }

    boolean isOnePerRecord() {
        return perRecord == 1;
    }

    long total() {
        return total;
    }

    /** Returns the samples before a record. */
    long start(long record) {
        return perRecord == Column.VARIABLE ? starts.get(record) : record * perRecord;
    }

    long recordOf(long sample) {
        if (perRecord != Column.VARIABLE) {
            return sample / perRecord;
        }
        long cell = sample >>> shift;
        return starts.search(guide.get(cell) + 1, guide.get(cell + 1) + 1, sample + 1) - 1;
    }

    /** Replaces some samples with their {@linkplain #recordOf records}, many cache misses at a time. */
    void toRecords(long[] samples, int from, int to) {
        if (perRecord != Column.VARIABLE) {
            for (int i = from; i < to; i++) {
                samples[i] /= perRecord;
            }
            return;
        }
        long[] guesses = SCRATCH.get()[0];
        long[] ends = SCRATCH.get()[1];
        for (int first = from; first < to; first += TILE) {
            int count = Math.min(TILE, to - first);
            for (int i = 0; i < count; i++) {
                guesses[i] = samples[first + i] >>> shift;
            }
            guide.getAll(guesses, 0, count);
            for (int i = 0; i < count; i++) {
                ends[i] = guesses[i] + 1;
            }
            starts.getAll(ends, 0, count);
            for (int i = 0; i < count; i++) {
                samples[first + i] = samples[first + i] < ends[i] ? guesses[i] : recordOf(samples[first + i]);
            }
        }
    }

    private void addLengths(int[] lengths) throws IOException {
        for (int length : lengths) {
            total += length;
            starts.add(total);
        }
    }

    private static Ranges.Work<int[]> reader(Source source, int column, IntUnaryOperator samples) {
        Spans sizes = Spans.sizesOf(source.schema().column(column));
        return (from, to) -> {
            int[] lengths = new int[(int) (to - from)];
            for (int done = 0; done < lengths.length; done += TILE) {
                int count = Math.min(TILE, lengths.length - done);
                sizes.loadRange(source, column, from + done, count);
                for (int entry = 0; entry < count; entry++) {
                    lengths[done + entry] = samples.applyAsInt(sizes.size(entry, 0));
                }
            }
            return lengths;
        };
    }
}
