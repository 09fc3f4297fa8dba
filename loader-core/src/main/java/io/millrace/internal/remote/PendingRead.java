package io.millrace.internal.remote;

import io.millrace.source.Spans;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The records that a thread is locating. If it finds something missing, they are all fetched side by side. Until then,
 * which in most calls is for ever, nothing is looked up.
 */
final class PendingRead {
    private static final ThreadLocal<PendingRead> OWN = ThreadLocal.withInitial(PendingRead::new);

    private @Nullable RemoteSource source;
    private long[] ids = {};
    private int count;
    private boolean withValues;
    private boolean waiting;

    private PendingRead() {}

    /** Begins the locating of some entries. The caller is to {@link #end} it. */
    static PendingRead begin(RemoteSource source, Spans spans, int from, int to) {
        PendingRead own = OWN.get();
        if (own.ids.length < to - from) {
            own.ids = new long[2 * (to - from)];
        }
        System.arraycopy(spans.ids(), from, own.ids, 0, to - from); // Locating rewrites them.
        own.count = to - from;
        own.withValues = spans.wantsBytes()
                && (!spans.column().isFixed() || spans.column().isEncoded());
        own.source = source;
        return own;
    }

    /** Says that this thread is about to wait for the network. */
    static void noteMiss() {
        PendingRead own = OWN.get();
        RemoteSource source = own.source;
        if (source != null && !own.waiting) {
            own.waiting = true;
            source.fetcher().traffic().beginWait();
            source.startFetching(Arrays.copyOf(own.ids, own.count), own.withValues);
        }
    }

    void end() {
        if (waiting) {
            waiting = false;
            Objects.requireNonNull(source).fetcher().traffic().endWait();
        }
        source = null;
    }
}
