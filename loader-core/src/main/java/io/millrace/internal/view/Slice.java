package io.millrace.internal.view;

import io.millrace.internal.order.Renumbering.Run;
import io.millrace.source.Source;
import java.io.IOException;

/** A run of a source's records. */
public final class Slice extends Subset {
    private final long from;
    private final long to;
    private final String name;

    private Slice(Source parent, long from, long to) {
        super(parent);
        this.from = from;
        this.to = to;
        name = parent.name() + "[" + from + ":" + to + "]";
    }

    public static Source of(Source parent, long from, long to) {
        if (from < 0 || from > to || to > parent.size()) {
            throw new IllegalArgumentException("the slice " + from + ":" + to + " does not lie within the "
                    + parent.size() + " records of " + parent.name());
        }
        return new Slice(parent, from, to);
    }

    long from() {
        return from;
    }

    /** A slice up to the end ended sooner when there were fewer records. */
    @Override
    Source over(Source earlier) {
        return new Slice(earlier, Math.min(from, earlier.size()), Math.min(to, earlier.size()));
    }

    @Override
    boolean choosesAlike(Subset earlier, long oldFirst, Run now) {
        long kept = keptAmong(now.first(), now.count());
        return kept == earlier.keptAmong(oldFirst, now.count())
                && (kept == 0 || Math.max(from - now.first(), 0) == Math.max(earlier.parentId(0) - oldFirst, 0));
    }

    @Override
    long parentId(long id) {
        return from + id;
    }

    @Override
    void toParentIds(long[] ids, int first, int end) {
        for (int i = first; i < end; i++) {
            ids[i] += from;
        }
    }

    @Override
    long keptAmong(long parentRecords) {
        return Math.max(Math.min(parentRecords, to) - from, 0);
    }

    @Override
    public long runEnd(int column, long id) throws IOException {
        return Math.min(parent.runEnd(column, from + id), to) - from;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long size() {
        return to - from;
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf("slice").add(from).add(to).value();
    }
}
