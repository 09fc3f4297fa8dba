package io.millrace.bench;

import org.openjdk.jmh.annotations.Param;

/** Shuffled batches under each feature of the loader. */
public class FeatureBenchmark extends JobBenchmark {
    @Param({
        "scalars",
        "mixed-scalars",
        "channels-first",
        "standardize",
        "fill",
        "categories",
        "csr",
        "dense",
        "ragged",
        "bucketed",
        "masked",
        "packed",
        "token-windows",
        "transform",
        "window/tabular",
        "file-order/tabular",
        "ranks/tabular",
        "shards/tabular",
        "shards/tokens",
        "split/tabular",
        "filter/tabular",
        "mix/tabular",
        "positional/images",
        "in-memory/images"
    })
    public String feature = "";

    @Override
    protected String job() {
        return "feature " + feature;
    }
}
