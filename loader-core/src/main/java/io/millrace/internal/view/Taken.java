package io.millrace.internal.view;

import io.millrace.internal.order.Renumbering;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Records by a list of ids, in its order and as often as it names them. */
public final class Taken extends View {
    private final long[] ids;

    private Taken(Source parent, long[] ids) {
        super(parent);
        this.ids = ids;
    }

    public static Source of(Source parent, long[] ids) {
        long[] copy = ids.clone();
        for (long id : copy) {
            if (id < 0 || id >= parent.size()) {
                throw new IllegalArgumentException(
                        "no record " + id + " among the " + parent.size() + " of " + parent.name());
            }
        }
        return new Taken(parent, copy);
    }

    /** If the ids named other records then, or none, this stays as it is, and so differs from what a checkpoint saw. */
    @Override
    Source over(Source earlier) {
        Renumbering now = Growth.between(earlier, parent);
        boolean same = now != null && now.keepsIds() && Arrays.stream(ids).allMatch(id -> id < earlier.size());
        return same ? new Taken(earlier, ids) : this;
    }

    @Override
    Renumbering since(Source earlier) {
        return Renumbering.none(ids.length);
    }

    @Override
    void trace(int column, long from, long to, Series series) {
        long first = ids[(int) from];
        if (LongStream.range(from, to).allMatch(id -> ids[(int) id] == first + id - from)) {
            trace(parent, column, first, first + to - from, series);
        } else {
            series.addGap();
        }
    }

    @Override
    public String name() {
        return parent.name() + "[" + ids.length + " ids]";
    }

    @Override
    public long size() {
        return ids.length;
    }

    @Override
    public long fingerprint() throws IOException {
        Fingerprint hash = fingerprintOf("take");
        Arrays.stream(ids).forEach(hash::add);
        return hash.value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        long[] wanted = spans.ids();
        for (int entry = from; entry < to; entry++) {
            wanted[entry] = ids[(int) wanted[entry]];
        }
        parent.locate(column, spans, from, to);
    }

    /** Reads the records in the parent's order, and through the short gaps between them. */
    @Override
    public void readAhead(long from, long to) throws IOException {
        long[] sorted = Arrays.copyOfRange(ids, (int) from, (int) to);
        Arrays.sort(sorted);
        double gap = 1 + Subset.GAP_BYTES / Math.max(1, parent.meanRecordBytes());
        for (int first = 0, next = 1; first < sorted.length; first = next++) {
            while (next < sorted.length && (double) (sorted[next] - sorted[next - 1]) <= gap) {
                next++;
            }
            parent.readAhead(sorted[first], sorted[next - 1] + 1);
        }
    }
}
