package io.millrace.internal.plan;

import io.millrace.internal.threads.Job;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Hands out the steps of one epoch, in order. For one thread at a time. */
public interface Planner {
    /** Tells whether a step remains. It may have to plan a pool, so it is for the time before threads are at work. */
    boolean hasMore() throws IOException;

    /** Passes over up to so many steps, and returns the bookmark reached. It, too, may plan pools. */
    Bookmark skip(long steps) throws IOException;

    /**
     * Hands out up to {@code max} steps in constant time, and tells whether there were any. There are none at the
     * epoch's end, or until a {@link #chore} has been done.
     */
    boolean claim(int max, StepRange range);

    /** Returns planning that any thread can do meanwhile, for pools that end no later than a position. */
    default @Nullable Job chore(long maxPosition) {
        return null;
    }

    /** Returns the last position of the order that the next step draws on. Any thread may ask. */
    long position();
}
