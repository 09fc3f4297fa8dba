package io.millrace.internal.schedule;

import io.millrace.internal.plan.Batching;
import io.millrace.internal.view.Derived;
import io.millrace.internal.view.Growth;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Describes the data and the options that decide the batches, so that a checkpoint can tell what has changed. */
final class Setup {
    static final String SHARDS = "shards";
    static final String MIX = "mix";
    static final String EXACT_WEIGHTS = "exact weights";

    private static final String KEPT = "records kept by filters";
    private static final String OWN_SHUFFLE = "shuffle of dataset ";

    private Setup() {}

    static Map<String, String> of(Recipe recipe, Corpus corpus, List<Source> sources) throws IOException {
        Map<String, String> described = new LinkedHashMap<>(corpus.describe(sources));
        ShuffleRule shuffle = recipe.shuffle();
        described.put("seed", Long.toString(shuffle.seed()));
        described.put("shuffle", Boolean.toString(shuffle.isEnabled()));
        if (shuffle.isEnabled()) {
            described.put("window", shuffle.window().toString());
            Optional.ofNullable(shuffle.block()).ifPresent(block -> described.put("block", block.toString()));
        }
        for (int index = 1; index < sources.size(); index++) {
            if (recipe.hasOwnShuffle(index)) {
                described.put(OWN_SHUFFLE + index, recipe.shuffles().get(index).toString());
            }
        }
        MixRule mix = recipe.mix();
        if (mix != null) {
            described.put(MIX, mix.toString());
            mix.exactWeights().ifPresent(weights -> described.put(EXACT_WEIGHTS, weights));
            if (mix.byTokens()) {
                StringJoiner totals = new StringJoiner(" ");
                for (Source source : sources) {
                    totals.add(Long.toString(corpus.tokens(source)));
                }
                described.put("tokens", totals.toString());
            }
        }
        described.putAll(recipe.batching().describe());
        return described;
    }

    static Map<String, String> ofData(List<Source> sources) throws IOException {
        Map<String, String> described = new LinkedHashMap<>();
        List<String> contents = new ArrayList<>();
        for (Source part : sources) {
            contents.add(
                    part.size() + " records with fingerprint " + HexFormat.of().toHexDigits(part.fingerprint()));
        }
        described.put("data", String.join(", ", contents));
        Derived.hashOfKeptRecords(sources)
                .ifPresent(hash -> described.put(KEPT, HexFormat.of().toHexDigits(hash)));
        List<Integer> shardCounts = Growth.shardCounts(sources);
        if (!shardCounts.isEmpty()) {
            described.put(SHARDS, shardCounts.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        }
        return described;
    }

    /** Tells whether version 1 checkpoints lack an entry. */
    static boolean isNew(String key) {
        return key.equals(KEPT) || key.equals(EXACT_WEIGHTS) || key.startsWith(OWN_SHUFFLE);
    }

    /** Tells whether an entry is needed to replay a change. */
    static boolean mayChange(String key) {
        return key.equals(SHARDS) || key.equals(MIX) || key.equals(EXACT_WEIGHTS) || Batching.isSize(key);
    }
}
