package io.millrace.internal.schedule;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Where one dataset of a mix stands in its passes. Records that are appended during a pass come at its end, so a pass
 * is a series of stretches, each over the records that were there when it began and had not come yet.
 *
 * @param pass the number of the pass, from 0
 * @param drawn how many records the pass has given
 * @param shards the shard counts of the dataset's folders when the present stretch began
 * @param finishedShards those that the stretches before it covered; empty if there were none
 * @param byFirstShuffle whether the stretch goes by the shuffle of the mix's first dataset, as under version 1
 * @param returned how many of the records drawn went back to the dataset when the weights changed, and are still due
 */
public record PassState(
        long pass,
        long drawn,
        List<Integer> shards,
        List<Integer> finishedShards,
        boolean byFirstShuffle,
        long returned) {
    private static final Pattern TEXT = SavedNumbers.pattern(
            "pass #, drawn #(?:, shards ##)?(?:, finished shards ##)?(, by the first shuffle)?(?:, returned #)?");

    static PassState parse(String text) {
        SavedNumbers numbers = SavedNumbers.match(TEXT, text);
        return new PassState(
                numbers.one(1), numbers.one(2), numbers.ints(3), numbers.ints(4), numbers.has(5), numbers.one(6));
    }

    PassState withReturned(long records) {
        return new PassState(pass, drawn, shards, finishedShards, byFirstShuffle, records);
    }

    static boolean anyReturned(List<PassState> states) {
        return states.stream().anyMatch(state -> state.returned > 0);
    }

    @Override
    public String toString() {
        return "pass " + pass + ", drawn " + drawn + SavedNumbers.listed(", shards ", shards)
                + SavedNumbers.listed(", finished shards ", finishedShards)
                + (byFirstShuffle ? ", by the first shuffle" : "") + (returned > 0 ? ", returned " + returned : "");
    }
}
