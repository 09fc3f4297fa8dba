package io.millrace.internal.schedule;

import io.millrace.internal.plan.Bookmark;
import java.util.List;

/**
 * How far a run has got.
 *
 * @param version1 whether the epoch, if it has begun, goes by the rules of version 1 checkpoints
 * @param passes where each dataset of a mix stood at the start of the epoch, or when its weights last changed. It is
 *     empty if they stood where an unbroken run would have them
 * @param change the latest within the epoch
 */
public record RunState(Bookmark bookmark, boolean version1, List<PassState> passes, Change change) {
    static RunState startOf(long epoch, List<PassState> passes) {
        return new RunState(Bookmark.startOf(epoch), false, passes, Change.NONE);
    }

    boolean hasBegun() {
        return bookmark.step() > 0;
    }

    /** Tells whether it says all that it must of each of a run's datasets. */
    boolean covers(int datasets, boolean carriesOn) {
        Change.NewWeights weights = change.weights();
        if (weights != null) {
            return passes.size() == datasets
                    && weights.draws().size() == datasets
                    && weights.due().size() == datasets;
        }
        return passes.size() == (carriesOn ? datasets : 0) || (passes.isEmpty() && version1);
    }
}
