package io.millrace.internal.schedule;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where one dataset of a mix stands at the start of an epoch. Records that are appended during a pass come at its end,
 * so a pass is a series of stretches, each over the records that were there when it began and had not come yet.
 *
 * @param pass the number of the pass, from 0
 * @param drawn how many records the pass has given
 * @param shards the shard counts of the dataset's folders when the present stretch began
 * @param finishedShards those that the stretches before it covered; empty if there were none
 * @param byFirstShuffle whether the stretch goes by the shuffle of the mix's first dataset, as under version 1
 * @param owed how many of the records drawn were {@linkplain Backlog returned}, and are still to come
 */
public record Standing(
        long pass, long drawn, List<Integer> shards, List<Integer> finishedShards, boolean byFirstShuffle, long owed) {
    private static final String SHARDS = ", shards ";
    private static final String FINISHED = ", finished shards ";
    private static final String FIRST_SHUFFLE = ", by the first shuffle";
    private static final String OWED = ", owed ";
    private static final Pattern TEXT = Pattern.compile("pass (\\d+), drawn (\\d+)(?:" + SHARDS + "([\\d ]+))?(?:"
            + FINISHED + "([\\d ]+))?(" + FIRST_SHUFFLE + ")?(?:" + OWED + "(\\d+))?");

    static Standing parse(String text) {
        Matcher parts = Counts.match(TEXT, text);
        return new Standing(
                Counts.parse("pass", parts.group(1), Long.MAX_VALUE),
                Counts.parse("drawn", parts.group(2), Long.MAX_VALUE),
                Counts.ints(Setup.SHARDS, parts.group(3)),
                Counts.ints(Setup.SHARDS, parts.group(4)),
                parts.group(5) != null,
                Counts.parse("owed", Objects.requireNonNullElse(parts.group(6), "0"), Integer.MAX_VALUE));
    }

    Standing owing(long records) {
        return new Standing(pass, drawn, shards, finishedShards, byFirstShuffle, records);
    }

    @Override
    public String toString() {
        return "pass " + pass + ", drawn " + drawn + Counts.listed(SHARDS, shards)
                + Counts.listed(FINISHED, finishedShards) + (byFirstShuffle ? FIRST_SHUFFLE : "")
                + (owed > 0 ? OWED + owed : "");
    }
}
