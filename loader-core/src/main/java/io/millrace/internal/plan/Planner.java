package io.millrace.internal.plan;

import java.io.IOException;

/** Hands out the steps of one epoch, in order. For one thread at a time. */
public interface Planner {
    boolean hasMore() throws IOException;

    /** Fills in the next step. {@link StepResolver} then completes it, on any thread. */
    void next(Step step) throws IOException;

    /** Passes over up to so many steps, and returns the place reached. */
    Place skip(long steps) throws IOException;

    /** Returns about how far into the order the steps handed out reach. Any thread may ask. */
    long position();
}
