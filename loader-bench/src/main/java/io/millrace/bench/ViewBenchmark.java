package io.millrace.bench;

import org.openjdk.jmh.annotations.Param;

/** Zero-copy views through a cursor, in file order and shuffled. */
public class ViewBenchmark extends JobBenchmark {
    @Param({"images", "tabular", "embeddings", "tokens"})
    public String workload = "";

    @Param({"views", "shuffled-views"})
    public String kind = "";

    @Override
    protected String job() {
        return kind + " " + workload;
    }
}
