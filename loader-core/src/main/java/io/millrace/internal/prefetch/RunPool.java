package io.millrace.internal.prefetch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Idle runs. A thread gets back the one that it used last, whose memory is the likeliest to be in its core's cache. */
final class RunPool<T> {
    private final List<ArrayDeque<Run<T>>> idle = new ArrayList<>();
    private int created;

    RunPool(int owners) {
        for (int owner = 0; owner < owners; owner++) {
            idle.add(new ArrayDeque<>());
        }
    }

    /** Returns an empty run. Once {@code limit} exist, it takes another owner's rather than making one. */
    synchronized Run<T> take(int owner, int limit) {
        Run<T> run = idle.get(owner).pollFirst();
        for (int other = 0; run == null && created >= limit && other < idle.size(); other++) {
            run = idle.get(other).pollLast();
        }
        if (run == null) {
            run = new Run<>();
            created++;
        }
        run.owner = owner;
        run.claimed = 0;
        run.made = 0;
        run.failure = null;
        run.done = false;
        return run;
    }

    synchronized void give(Run<T> run) {
        idle.get(run.owner).addFirst(run);
    }

    synchronized void clear() {
        idle.forEach(ArrayDeque::clear);
    }
}
