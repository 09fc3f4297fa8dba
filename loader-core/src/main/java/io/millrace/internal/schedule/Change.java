package io.millrace.internal.schedule;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The point within an epoch at which a resumed run changed its batch size or its weights.
 *
 * @param step the number of the first batch after it
 * @param position the position of the order at which that batch starts
 * @param weights how the mix goes on, if its weights changed here or earlier in the epoch
 */
public record Change(long step, long position, @Nullable NewWeights weights) {
    static final Change NONE = new Change(0, 0, null);

    private static final Pattern TEXT =
            SavedNumbers.pattern("step #, position #(?:, new weights from #, draws ##, due ##)?");

    /**
     * The rest of an epoch under new weights.
     *
     * @param position where it starts in the epoch
     * @param draws how many each dataset makes in it
     * @param due how many of each dataset's next draws complete its first pass of the epoch
     */
    public record NewWeights(long position, List<Long> draws, List<Long> due) {}

    static Change parse(String text) {
        SavedNumbers numbers = SavedNumbers.match(TEXT, text);
        return new Change(
                numbers.one(1),
                numbers.one(2),
                numbers.has(3) ? new NewWeights(numbers.one(3), numbers.longs(4), numbers.longs(5)) : null);
    }

    @Override
    public String toString() {
        String point = "step " + step + ", position " + position;
        return weights == null
                ? point
                : point + ", new weights from " + weights.position() + SavedNumbers.listed(", draws ", weights.draws())
                        + SavedNumbers.listed(", due ", weights.due());
    }
}
