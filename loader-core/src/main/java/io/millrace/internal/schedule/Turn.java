package io.millrace.internal.schedule;

import io.millrace.schema.Limits;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The latest point at which a resumed run changed its options within an epoch.
 *
 * @param step the number of the first batch after it
 * @param position the position at which that batch starts. The {@link Backlog}'s waiting records come first
 * @param remix how the mix has gone on since its weights last changed, if they did in this epoch
 */
public record Turn(long step, long position, @Nullable Remix remix) {
    static final Turn NONE = new Turn(0, 0, null);

    private static final Pattern TEXT = Pattern.compile(
            "step (\\d+), position (\\d+)(?:, new weights from (\\d+), draws ([\\d ]+), due ([\\d ]+))?");

    /**
     * The rest of an epoch under new weights.
     *
     * @param position where it starts in the epoch
     * @param draws how many each dataset makes in it
     * @param due how many of each dataset's next draws complete its first pass of the epoch
     */
    public record Remix(long position, List<Long> draws, List<Long> due) {}

    static Turn parse(String text) {
        Matcher parts = Counts.match(TEXT, text);
        return new Turn(
                Counts.parse("step", parts.group(1), Limits.RECORDS),
                Counts.parse("position", parts.group(2), Limits.RECORDS),
                parts.group(3) == null
                        ? null
                        : new Remix(
                                Counts.parse("position", parts.group(3), Limits.RECORDS),
                                Counts.parseAll("draws", parts.group(4), Limits.RECORDS),
                                Counts.parseAll("due", parts.group(5), Limits.RECORDS)));
    }

    @Override
    public String toString() {
        return "step " + step + ", position " + position
                + (remix == null
                        ? ""
                        : ", new weights from " + remix.position() + Counts.listed(", draws ", remix.draws())
                                + Counts.listed(", due ", remix.due()));
    }
}
