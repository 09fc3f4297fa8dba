package io.millrace.bench;

import org.openjdk.jmh.annotations.Param;

/** Opening, and shuffled batches, for each format that is read in place. */
public class FormatBenchmark extends JobBenchmark {
    @Param({"mill/images", "npy/images", "idx/images", "bp/images", "cwds/tabular", "cbf/tabular", "megatron/tokens"})
    public String file = "";

    @Param({"open", "in-place"})
    public String kind = "";

    @Override
    protected String job() {
        return kind + " " + file;
    }
}
