package io.millrace.bench.compare;

import static io.millrace.bench.compare.Commands.job;
import static io.millrace.bench.compare.Commands.python;
import static io.millrace.bench.compare.Unit.BYTES;
import static io.millrace.bench.compare.Unit.RECORDS;

import io.millrace.bench.data.ForeignSamples;
import io.millrace.bench.data.Processes;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import io.millrace.bench.data.TextSamples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The pipe to Python, Arrow files, and the plain inputs. */
record ArrowPairs(Pairs pairs) {
    private static final String SCRIPT = "ipc.py";

    void run() throws IOException {
        pairs.table("Arrow");
        pipe("images", "--field", "x:float32=scale(x,0.003921569)", "--field", "y=y");
        pipe("tabular", "--field", "x=x", "--field", "y=y");
        pipe("embeddings", "--field", "x=x", "--field", "y=y");
        pipe("tokens", "--field", "x:int64=x", "--pack", "2048,0");
        for (String workload : List.of("images", "tabular", "tokens")) {
            String file = "arrow/" + workload;
            Shape shape = Shape.parse(workload);
            pairs.row(
                    "export " + workload,
                    BYTES,
                    () -> job("export " + workload),
                    "plain-write",
                    () -> job("plain-write " + workload));
            pairs.row(file, RECORDS, () -> job("in-place " + file), "as .mill", () -> job("converted " + file));
            pairs.row(
                    file + " beside pyarrow",
                    RECORDS,
                    () -> job("in-place " + file),
                    "take, in memory, unconverted",
                    () -> python(SCRIPT, "take", ForeignSamples.written(shape, ".arrow"), shape.batchSize()));
        }
        for (String codec : List.of("lz4", "zstd")) {
            pairs.row(
                    "Feather, " + codec,
                    RECORDS,
                    () -> job("import " + feather(codec)),
                    "pyarrow, to memory",
                    () -> python(SCRIPT, "read", feather(codec)));
        }
        pairs.table("Plain inputs");
        pairs.row(
                "LIBSVM",
                RECORDS,
                () -> job("import " + TextSamples.libsvm()),
                "scikit-learn, to memory",
                () -> python("plain.py", "libsvm", TextSamples.libsvm()));
        pairs.row(
                "text by lines",
                RECORDS,
                () -> job("lines " + TextSamples.jsonLines()),
                "pyarrow, to memory",
                () -> python("plain.py", "lines", TextSamples.jsonLines()));
        pairs.row(
                "raw/images", RECORDS, () -> job("in-place raw/images"), "as .mill", () -> job("converted raw/images"));
    }

    private void pipe(String workload, String... options) throws IOException {
        Shape shape = Shape.parse(workload);
        for (boolean warm : List.of(true, false)) {
            Pairs.Entrant stream = () -> {
                List<Object> words = new ArrayList<>(
                        List.of(warm ? "stream" : "once", "bin/millrace", "batches", Samples.mill(shape)));
                words.addAll(List.of(
                        "--arrow", "--epochs", warm ? Integer.MAX_VALUE : 1, "--batch-size", shape.batchSize()));
                words.addAll(List.of(options));
                return python(SCRIPT, words.toArray());
            };
            pairs.row(
                    "pipe to pyarrow, " + workload + (warm ? "" : ", first epoch"),
                    BYTES,
                    stream,
                    "cat /dev/zero",
                    () -> python(SCRIPT, "bytes", "cat", "/dev/zero"));
        }
    }

    private static Path feather(String codec) throws IOException {
        return Samples.file(
                "table-" + codec + ".feather",
                path -> Processes.run(python(SCRIPT, "make", path, TextSamples.csv(), codec)));
    }
}
