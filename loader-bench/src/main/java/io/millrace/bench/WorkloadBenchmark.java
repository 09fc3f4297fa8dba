package io.millrace.bench;

import org.openjdk.jmh.annotations.Param;

/** Shuffled batches of the reference workloads, or of any other shape given with {@code -p workload=...}. */
public class WorkloadBenchmark extends JobBenchmark {
    @Param({"images", "tabular", "embeddings", "tokens"})
    public String workload = "";

    @Param({"batches", "one-thread", "copy-loop"})
    public String kind = "";

    @Override
    protected String job() {
        return kind + " " + workload;
    }
}
