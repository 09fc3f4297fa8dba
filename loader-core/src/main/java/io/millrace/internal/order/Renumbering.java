package io.millrace.internal.order;

import io.millrace.source.RangeIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The ids that some records, numbered from 0, have among more records. Their order stays. Immutable. */
public final class Renumbering {
    private final RangeIndex runs;
    private final long[] targets;

    /** Consecutive ids. */
    public record Run(long first, long count) {}

    /** Takes the new ids of all records, in ascending runs. */
    public Renumbering(List<Run> newIds) {
        long[] starts = new long[newIds.size() + 1];
        long[] firsts = new long[newIds.size()];
        int count = 0;
        long end = -1;
        for (Run run : newIds) {
            if (run.count() > 0) {
                if (run.first() != end) {
                    firsts[count++] = run.first();
                    starts[count] = starts[count - 1];
                }
                starts[count] += run.count();
                end = run.first() + run.count();
            }
        }
        runs = RangeIndex.of(Arrays.copyOf(starts, count + 1));
        targets = Arrays.copyOf(firsts, count);
    }

    /** Returns the renumbering in which so many records keep their ids. */
    public static Renumbering none(long records) {
        return new Renumbering(List.of(new Run(0, records)));
    }

    /** Returns the new ids of all records, in the longest possible runs. */
    public List<Run> runs() {
        return IntStream.range(0, targets.length)
                .mapToObj(run -> new Run(targets[run], runs.size(run)))
                .toList();
    }

    public boolean keepsIds() {
        return targets.length == 0 || (targets.length == 1 && targets[0] == 0);
    }

    /** Returns the renumbering of the other records among so many. */
    public Renumbering others(long records) {
        List<Run> gaps = new ArrayList<>();
        long end = 0;
        for (Run run : runs()) {
            gaps.add(new Run(end, run.first() - end));
            end = run.first() + run.count();
        }
        gaps.add(new Run(end, records - end));
        return new Renumbering(gaps);
    }

    public long newId(long id) {
        int run = runs.find(id);
        return targets[run] + id - runs.start(run);
    }

    /** Returns the record that has a new id, or -1 if it is none of these. */
    long oldId(long newId) {
        int found = Arrays.binarySearch(targets, newId);
        int run = found >= 0 ? found : -found - 2;
        return run >= 0 && newId - targets[run] < runs.size(run) ? runs.start(run) + newId - targets[run] : -1;
    }

    /** Names the new ids of records {@code from} to {@code to} (exclusive). */
    void newIds(long from, long to, Order.Runs newIds) {
        for (long first = from; first < to; ) {
            long end = Math.min(to, runs.start(runs.find(first) + 1));
            newIds.add(newId(first), newId(first) + end - first);
            first = end;
        }
    }
}
