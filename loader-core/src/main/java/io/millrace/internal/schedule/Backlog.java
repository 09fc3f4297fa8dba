package io.millrace.internal.schedule;

import io.millrace.internal.view.Growth;
import io.millrace.source.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records that had been drawn but not delivered when a run changed its options. It holds about one pool's worth at
 * most for each change. A checkpoint does not list them: they are found again by replaying the changes.
 *
 * @param waiting those that come first after the {@link Turn}
 * @param returned for each dataset, the ids of those that went back to it. It gives them before any others
 */
record Backlog(List<Waiting> waiting, List<long[]> returned) {
    static final Backlog NONE = new Backlog(List.of(), List.of());

    /**
     * @param key the key of its random numbers
     * @param drawnAt the position at which it was drawn
     * @param given the pieces of it that have been delivered, if any
     */
    record Waiting(
            long id, long key, long drawnAt, @Nullable BitSet given) {}

    long[] returnedTo(int dataset) {
        return dataset < returned.size() ? returned.get(dataset) : new long[0];
    }

    /** Returns the backlog with the ids that its returned records have in a later state of the datasets. */
    Backlog movedTo(List<Source> earlier, List<Source> now) {
        List<long[]> moved = new ArrayList<>();
        for (int i = 0; i < returned.size(); i++) {
            long[] ids = returned.get(i);
            moved.add(
                    ids.length == 0
                            ? ids
                            : Arrays.stream(ids)
                                    .map(Growth.ids(earlier.subList(i, i + 1), now.subList(i, i + 1))::newId)
                                    .toArray());
        }
        return new Backlog(waiting, moved);
    }
}
