package io.millrace.internal.schedule;

import io.millrace.internal.plan.Batching;
import io.millrace.internal.view.Derived;
import io.millrace.internal.view.Growth;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The data and the options that decide a run's batches, in words, so that a checkpoint can tell what has changed. */
public record RunDescription(Map<String, String> entries) {
    private static final String SHARDS = "shards";
    private static final String KEPT = "records kept by filters";
    private static final String SAMPLING = "sampling";
    private static final String OWN_SHUFFLE = "shuffle of dataset ";
    private static final String MIX = "mix";
    private static final String EXACT_WEIGHTS = "exact weights";
    private static final Pattern SHARD_COUNTS = SavedNumbers.pattern("##?");

    /** Describes a run over the datasets as they are now or were before an append. */
    static RunDescription of(RunOptions options, Datasets datasets, List<Source> sources) throws IOException {
        Map<String, String> entries = new LinkedHashMap<>();
        List<String> contents = new ArrayList<>();
        for (Source source : sources) {
            contents.add(source.size() + " records with fingerprint " + hex(source.fingerprint()));
        }
        entries.put("data", String.join(", ", contents));
        Derived.hashOfKeptRecords(sources).ifPresent(hash -> entries.put(KEPT, hex(hash)));
        List<Integer> shardCounts = Growth.shardCounts(sources);
        if (!shardCounts.isEmpty()) {
            entries.put(SHARDS, SavedNumbers.listed("", shardCounts));
        }
        if (datasets.sampling() != null) {
            Fingerprint hash = new Fingerprint();
            for (Source source : sources) {
                hash.add(datasets.aliasTable(source).hash());
            }
            entries.put(SAMPLING, datasets.sampling() + ", with fingerprint " + hex(hash.value()));
        }
        ShuffleRule shuffle = options.shuffle();
        entries.put("seed", Long.toString(shuffle.seed()));
        entries.put("shuffle", Boolean.toString(shuffle.isEnabled()));
        if (shuffle.isEnabled()) {
            entries.put("window", shuffle.window().toString());
            Optional.ofNullable(shuffle.block()).ifPresent(block -> entries.put("block", block.toString()));
        }
        for (int index = 1; index < sources.size(); index++) {
            if (options.hasOwnShuffle(index)) {
                entries.put(OWN_SHUFFLE + index, options.shuffles().get(index).toString());
            }
        }
        MixRule mix = options.mix();
        if (mix != null) {
            entries.put(MIX, mix.toString());
            mix.exactWeights().ifPresent(weights -> entries.put(EXACT_WEIGHTS, weights));
            if (mix.byTokens()) {
                entries.put("tokens", SavedNumbers.listed("", datasets.tokens(sources)));
            }
        }
        entries.putAll(options.batching().describe());
        return new RunDescription(entries);
    }

    /** Returns a run's options, with the batch size and the weights that are described here. */
    RunOptions appliedTo(RunOptions options) {
        MixRule mix = options.mix();
        return new RunOptions(
                mix == null ? null : mix.withWeights(entries.getOrDefault(MIX, ""), entries.get(EXACT_WEIGHTS)),
                options.shuffles(),
                options.batching().withSizesOf(entries),
                options.rank(),
                options.worldSize());
    }

    /** Returns how many shards each dataset folder had. */
    List<Integer> shardCounts() {
        return SavedNumbers.match(SHARD_COUNTS, entries.getOrDefault(SHARDS, ""))
                .ints(1);
    }

    /** Returns the entries that may differ between the phases of a run. */
    RunDescription changeable() {
        Map<String, String> kept = new LinkedHashMap<>(entries);
        kept.keySet().removeIf(key -> !Set.of(SHARDS, MIX, EXACT_WEIGHTS).contains(key) && !Batching.isSize(key));
        return new RunDescription(kept);
    }

    boolean fitsVersion1() {
        return !entries.containsKey(SAMPLING)
                && entries.keySet().stream().noneMatch(RunDescription::isUnsaidInVersion1);
    }

    /** Refuses a run that differs from this description, which is that of a checkpoint of some version, saying how. */
    void check(RunDescription now, int version) {
        List<String> differences = Stream.concat(
                        entries.keySet().stream(),
                        now.entries.keySet().stream().filter(key -> version > 1 || !isUnsaidInVersion1(key)))
                .distinct()
                .filter(key -> !Objects.equals(entries.get(key), now.entries.get(key)))
                .map(key -> key + " was " + entries.getOrDefault(key, "not set") + " but is now "
                        + now.entries.getOrDefault(key, "not set"))
                .toList();
        if (!differences.isEmpty()) {
            throw new IllegalArgumentException("the checkpoint comes from other data or options: "
                    + String.join("; ", differences) + ". Resume with the same ones, or start afresh");
        }
    }

    /** Tells whether a run could have what an entry says, and its version 1 checkpoint not mention it. */
    private static boolean isUnsaidInVersion1(String key) {
        return key.equals(KEPT) || key.equals(EXACT_WEIGHTS) || key.startsWith(OWN_SHUFFLE);
    }

    private static String hex(long hash) {
        return HexFormat.of().toHexDigits(hash);
    }
}
