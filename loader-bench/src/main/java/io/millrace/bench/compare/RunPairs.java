package io.millrace.bench.compare;

import static io.millrace.bench.compare.Commands.job;
import static io.millrace.bench.compare.Commands.python;
import static io.millrace.bench.compare.Unit.RECORDS;
import static io.millrace.bench.compare.Unit.TIME;

import java.io.IOException;
import java.util.List;

/** Sampling, windows within records, overlong records and runs that change, beside NumPy or a plain neighbour. */
record RunPairs(Pairs pairs) {
    void run() throws IOException {
        for (String feature : List.of("sample-by", "balance")) {
            beside(RECORDS, feature + "/tabular", "one file, full shuffle", "batches tabular");
            beside(RECORDS, feature + "/images", "one file, full shuffle", "batches images");
            beside(TIME, "start/" + feature + "/tabular", "a filter", "filtering tabular");
        }
        besideNumpy("sample-by/tabular", "run sample-by/tabular", "sample-by");
        besideNumpy("record-windows", "feature record-windows", "record-windows");
        besideNumpy("masked", "feature masked", "masked");
        pairs.row(
                "record-windows",
                RECORDS,
                () -> job("feature record-windows"),
                "the start of each record",
                () -> job("feature field/record-starts"));
        pairs.row(
                "field/packed-tokens",
                RECORDS,
                () -> job("feature field/packed-tokens"),
                "padded batches",
                () -> job("batches tokens"));
        for (int ranks : new int[] {1, 8}) {
            beside(RECORDS, "labels-counted/" + ranks, "not counted", "run labels/" + ranks);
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

    private void besideNumpy(String name, String job, String peer) throws IOException {
        pairs.row(name, RECORDS, () -> job(job), "NumPy", () -> python("fields.py", peer));
    }

    private void beside(Unit unit, String name, String baselineName, String baseline) throws IOException {
        pairs.row(name, unit, () -> job("run " + name), baselineName, () -> job(baseline));
    }
}
