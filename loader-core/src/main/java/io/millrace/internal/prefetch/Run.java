package io.millrace.internal.prefetch;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Consecutive items that one thread makes. Setting {@link #done} hands all of its fields to the consumer. */
final class Run<T> {
    final List<T> items = new ArrayList<>();
    int owner;
    int claimed;
    int made;
    /** What went wrong with the item after those made. */
    @Nullable
    Throwable failure;

    volatile boolean done;
}
