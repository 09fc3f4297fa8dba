package io.millrace.bench;

import org.openjdk.jmh.annotations.Param;

/** Getting going on a freshly opened file. An operation is one start. */
public class StartBenchmark extends JobBenchmark {
    @Param({"resume", "first-batch"})
    public String kind = "";

    @Override
    protected String job() {
        return kind + " tabular";
    }
}
