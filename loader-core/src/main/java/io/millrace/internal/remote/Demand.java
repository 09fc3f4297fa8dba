package io.millrace.internal.remote;

import io.millrace.source.Spans;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a thread is reading. If it finds something missing, the rest of what it wants is fetched side by side. Until
 * then, which in most calls is for ever, nothing is looked up.
 */
final class Demand {
    private static final ThreadLocal<Demand> OWN = ThreadLocal.withInitial(Demand::new);

    private @Nullable RemoteSource source;
    private @Nullable Runnable instead;
    private long[] ids = {};
    private int count;
    private boolean withValues;
    private boolean waiting;

    private Demand() {}

    /** Begins the locating of some entries. The caller is to {@link #end} it. */
    static Demand of(RemoteSource source, Spans spans, int from, int to) {
        Demand own = OWN.get();
        if (own.ids.length < to - from) {
            own.ids = new long[2 * (to - from)];
        }
        System.arraycopy(spans.ids(), from, own.ids, 0, to - from); // Locating rewrites them.
        own.count = to - from;
        own.withValues = spans.wantsBytes() && !spans.column().isFixed();
        own.source = source;
        return own;
    }

    /** Begins other work, whose fetches {@code onMiss} starts. The caller is to {@link #end} it. */
    static Demand of(RemoteSource source, Runnable onMiss) {
        Demand own = OWN.get();
        own.instead = onMiss;
        own.source = source;
        return own;
    }

    /** Says that this thread is about to wait for the network. */
    static void noteMiss() {
        Demand own = OWN.get();
        RemoteSource source = own.source;
        if (source != null && !own.waiting) {
            own.waiting = true;
            source.fetcher().traffic().beginWait();
            if (own.instead != null) {
                own.instead.run();
            } else {
                source.startFetching(own.ids, own.count, own.withValues);
            }
        }
    }

    void end() {
        if (waiting) {
            waiting = false;
            Objects.requireNonNull(source).fetcher().traffic().endWait();
        }
        source = null;
        instead = null;
    }
}
