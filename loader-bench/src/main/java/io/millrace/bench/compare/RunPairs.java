package io.millrace.bench.compare;

import static io.millrace.bench.compare.Commands.job;
import static io.millrace.bench.compare.Unit.RECORDS;
import static io.millrace.bench.compare.Unit.TIME;

import java.io.IOException;
import java.util.List;

/** Sampling, overlong records and runs that change, each beside its plain neighbour. */
record RunPairs(Pairs pairs) {
    void run() throws IOException {
        for (String feature : List.of("sample-by", "balance")) {
            beside(RECORDS, feature + "/tabular", "one file, full shuffle", "batches tabular");
            beside(RECORDS, feature + "/images", "one file, full shuffle", "batches images");
            beside(TIME, "start/" + feature + "/tabular", "a filter", "filtering tabular");
        }
        for (String feature : List.of("truncate-overlong", "drop-overlong")) {
            beside(RECORDS, feature + "/tokens", "cut", "run plain/tokens");
        }
        beside(RECORDS, "by-tokens/tokens", "by records", "run mix/tokens");
        beside(TIME, "start/by-tokens/tokens", "by records", "run start/mix/tokens");
        for (String feature : List.of("new-batch-size", "new-weights")) {
            beside(RECORDS, feature + "/tabular", "an unbroken mix", "run mix/tabular");
            beside(RECORDS, feature + "/tokens", "an unbroken mix", "run mix/tokens");
            beside(TIME, "start/" + feature + "/tokens", "resumed unchanged", "run start/resumed/tokens");
        }
    }

    private void beside(Unit unit, String name, String baselineName, String baseline) throws IOException {
        pairs.row(name, unit, () -> job("run " + name), baselineName, () -> job(baseline));
    }
}
