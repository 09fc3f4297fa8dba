package io.millrace.internal.view;

import io.millrace.internal.order.Renumbering;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A source made from others, which knows where its records come from. */
public abstract class Derived implements Source {
    Derived() {}

    @Override
    public boolean isRemote() {
        return parents().stream().anyMatch(Source::isRemote);
    }

    /**
     * Returns a hash of which records the filters within some sources keep, if there are any. A fingerprint does not
     * tell, since that of a foreign file only samples it.
     */
    public static OptionalLong hashOfKeptRecords(List<Source> sources) {
        Fingerprint hash = new Fingerprint();
        boolean filtered = false;
        for (Deque<Source> pending = new ArrayDeque<>(sources); !pending.isEmpty(); ) {
            if (pending.pop() instanceof Derived derived) {
                pending.addAll(derived.parents());
                if (derived instanceof Filter filter) {
                    hash.add(filter.hashOfIds());
                    filtered = true;
                }
            }
        }
        return filtered ? OptionalLong.of(hash.value()) : OptionalLong.empty();
    }

    /** Returns the id that a record of a slice, split or filter has in the source that it was chosen from. */
    public static long parentId(Source source, long id) {
        if (source instanceof Subset subset) {
            return subset.parentId(Objects.checkIndex(id, source.size()));
        }
        throw new IllegalStateException(source.name() + " is no slice, split or filter of another dataset");
    }

    /** Returns about how many bytes of its files are read for each of a source's records, unused columns included. */
    public static double storedRecordBytes(Source source) throws IOException {
        if (source instanceof Subset || source instanceof Taken) {
            return storedRecordBytes(((View) source).parent);
        }
        if (!(source instanceof Derived derived)) {
            return source.meanRecordBytes();
        }
        double bytes = 0;
        for (Source parent : derived.parents()) {
            bytes += storedRecordBytes(parent) * (double) parent.size();
        }
        return bytes / (double) Math.max(source.size(), 1);
    }

    /** Tells a series which records of which files give a column's values for records {@code from} to {@code to}. */
    static void trace(Source source, int column, long from, long to, Series series) {
        if (from >= to) {
            return;
        }
        if (source instanceof Derived derived) {
            derived.trace(column, from, to, series);
        } else {
            series.add(source, from, to);
        }
    }

    abstract void trace(int column, long from, long to, Series series);

    abstract List<Source> parents();

    /** Does the work of {@link Growth#between}, for what {@link #asOf} returned. */
    abstract @Nullable Renumbering since(Source earlier);
}
