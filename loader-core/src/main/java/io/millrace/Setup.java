package io.millrace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Describes the data and the options that decide the batches, so that a checkpoint can tell what has changed. */
final class Setup {
    private Setup() {}

    static Map<String, String> describe(Recipe recipe, List<Dataset> datasets, List<Integer> shardCounts)
            throws IOException {
        Map<String, String> described = new LinkedHashMap<>();
        List<String> contents = new ArrayList<>();
        for (Dataset part : datasets) {
            contents.add(part.size() + " records with fingerprint "
                    + HexFormat.of().toHexDigits(part.source().fingerprint()));
        }
        described.put("data", String.join(", ", contents));
        if (!shardCounts.isEmpty()) {
            described.put(
                    Checkpoint.SHARDS, shardCounts.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        }
        Shuffle shuffle = recipe.shuffle();
        described.put("seed", Long.toString(shuffle.seed()));
        described.put("shuffle", Boolean.toString(shuffle.isEnabled()));
        if (shuffle.isEnabled()) {
            described.put("window", shuffle.window().toString());
            shuffle.block().ifPresent(block -> described.put("block", block.toString()));
        }
        if (recipe.mix() != null) {
            described.put("mix", recipe.mix().toString());
        }
        described.putAll(recipe.batching().describe());
        return described;
    }
}
