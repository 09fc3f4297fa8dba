package io.millrace.internal.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an epoch's batches and pools are counted from: its beginning, or the point at which a resumed run changed its
 * options.
 *
 * @param step the number of the first batch
 * @param position the position of the order that it starts at
 * @param pending the records that take the positions from there on
 */
public record EpochStart(long step, long position, List<UndeliveredRecord> pending) {
    public static final EpochStart BEGINNING = new EpochStart(0, 0, List.of());

    /** Returns the position after the last pending record. */
    public long pendingEnd() {
        return position + pending.size();
    }

    /** Returns the pending record at a position that is no earlier than the start, if there is one. */
    @Nullable
    UndeliveredRecord pendingAt(long later) {
        return later < pendingEnd() ? pending.get((int) (later - position)) : null;
    }

    /** Returns the start of a step, given the records that are pending among the positions before an end. */
    EpochStart movedTo(long newStep, long end, List<UndeliveredRecord> beforeEnd) {
        List<UndeliveredRecord> all = new ArrayList<>(beforeEnd);
        all.addAll(pending.subList((int) (Math.min(end, pendingEnd()) - position), pending.size()));
        return new EpochStart(newStep, Math.max(end, pendingEnd()) - all.size(), all);
    }
}
