package io.millrace.bench.compare;

import static io.millrace.bench.compare.Commands.job;
import static io.millrace.bench.compare.Commands.program;
import static io.millrace.bench.compare.Commands.python;
import static io.millrace.bench.compare.Unit.BYTES;
import static io.millrace.bench.compare.Unit.RECORDS;
import static io.millrace.bench.compare.Unit.TIME;

import io.millrace.bench.data.ForeignSamples;
import io.millrace.bench.data.Processes;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import io.millrace.bench.data.TextSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Everything else, each beside its natural baseline. */
record Pairs(Report report) {
    private static final String HUNDRED = "float32x100:float32:1024";

    /** A contender's command, whose files are made only if its row is wanted. */
    interface Entrant {
        List<String> command() throws IOException;
    }

    void features() throws IOException {
        table("Features");
        feature("scalars", "one array column", () -> job("batches " + HUNDRED));
        feature("mixed-scalars", "an array of as many bytes", () -> job("batches float32x133:float32:1024"));
        for (String workload : List.of("images", "tabular")) {
            row(
                    "summed/" + workload,
                    RECORDS,
                    () -> job("summed " + workload),
                    "fastest peer",
                    () -> peer(workload, "summed"));
        }
        for (String workload : List.of("uint8x784:float32:16:1200000", "uint8x150528:float32:256")) {
            row(
                    "sleeping/" + workload,
                    RECORDS,
                    () -> job("sleeping 32/" + workload),
                    "one thread",
                    () -> job("sleeping 1/" + workload));
        }
        row(
                "4-GB-file/images",
                RECORDS,
                () -> job("batches uint8x784:float32:256:5100000"),
                "1 GB",
                () -> job("batches images"));
        feature("channels-first", "NumPy", () -> peer("uint8x3072:float32:256", "channels-first"));
        feature("standardize", "NumPy", () -> peer("tabular", "standardize"));
        feature("fill", "NumPy", () -> peer("tabular", "fill"));
        feature("categories", "pyarrow", () -> python("features.py", "categories"));
        feature("csr", "SciPy", () -> python("features.py", "csr"));
        feature("dense", "SciPy", () -> python("features.py", "dense"));
        for (String feature : List.of("ragged", "bucketed", "masked", "packed")) {
            feature(feature, "padded batches", () -> job("batches tokens"));
        }
        for (String field : List.of("next-tokens", "log1p", "is-missing", "hashed", "multi-hot", "excerpt")) {
            feature("field/" + field, "NumPy", () -> python("fields.py", field));
        }
        feature("field/integer-categories", "pyarrow", () -> python("fields.py", "integer-categories"));
        feature("field/hashed-text", "categories", () -> job("feature categories"));
        feature("field/packed-next-tokens", "tokens and mask", () -> job("feature field/packed-mask"));
        feature("field/constant-mask", "a stored mask", () -> job("feature field/packed-next-tokens"));
        feature("field/pad-left", "on the right", () -> job("feature field/pad-right"));
        feature("field/positional-excerpt", "mapped", () -> job("feature field/excerpt"));
        feature("token-windows", "fixed rows", () -> job("batches uint16x1024:int64:32"));
        feature("record-windows", "fixed rows", () -> job("batches uint16x64:int64:512"));
        feature("transform", "no transform", () -> job("batches images"));
        for (String feature : List.of(
                "window",
                "file-order",
                "ranks",
                "shards",
                "split",
                "fold",
                "split-by",
                "take",
                "filter",
                "mix",
                "mix-of-files")) {
            for (String workload : List.of("tabular", "images")) {
                feature(feature + "/" + workload, "one file, full shuffle", () -> job("batches " + workload));
            }
        }
        new RunPairs(this).run();
        feature("shards/tokens", "one file, full shuffle", () -> job("batches tokens"));
        feature("positional/images", "mapped", () -> job("batches images"));
        feature("in-memory/images", "mapped", () -> job("batches images"));
        for (String kind : List.of("views", "shuffled-views")) {
            row(
                    kind + "/images",
                    RECORDS,
                    () -> job(kind + " images"),
                    "batches, 1 thread",
                    () -> job("one-thread images"));
        }
    }

    void formats() throws IOException {
        table("Formats read in place");
        for (String file : List.of(
                "npy/images",
                "npy/tabular",
                "idx/images",
                "bp/images",
                "bp/tabular",
                "cwds/tabular",
                "cwds/embeddings",
                "cbf/tabular",
                "cbf/embeddings",
                "megatron/tokens")) {
            row(file, RECORDS, () -> job("in-place " + file), "as .mill", () -> job("converted " + file));
        }
        for (String file : List.of("npy/images", "bp/images", "cwds/tabular", "cbf/tabular", "megatron/tokens")) {
            row(
                    "open " + file,
                    TIME,
                    () -> job("open " + file),
                    "as .mill",
                    () -> job("open " + file.replaceAll(".*/", "mill/")));
        }
    }

    void imports() throws IOException {
        table("The whole convert command, beside pyarrow writing a synced Arrow file");
        for (String kind : List.of("mixed", "wide", "text", "lists")) {
            for (String format :
                    kind.equals("lists") ? List.of("parquet", "jsonl") : List.of("parquet", "csv", "jsonl")) {
                converting(kind + "." + format);
            }
        }
        converting("times.csv", "--type", "when=timestamp");
        table("Other imports, to a temporary .mill file");
        importing("JPEG folder", () -> madeByPython("photos", Samples.FOLDER), "Pillow, 2 threads");
        row(
                "CTF",
                RECORDS,
                () -> job("import " + TextSamples.ctf()),
                "the same as CSV",
                () -> job("import " + TextSamples.csv()));
    }

    void files() throws IOException {
        table("Whole files");
        for (String workload : List.of("images", "tabular", "tokens")) {
            bytes("write", workload, "plain-write");
            bytes("first-epoch", workload, "read-and-crc");
            bytes("later-epoch", workload, "read-and-crc");
            bytes("cold-epoch", workload, "cold-read");
        }
        bytes("write-columns", "float32x100:float32:1024:2500000", "plain-write");
        bytes("verify", "tabular", "read-and-crc");
        row(
                "convert npy/images",
                BYTES,
                () -> job("convert npy/images"),
                "plain-write",
                () -> job("plain-write images"));
        row(
                "cold-epoch images",
                BYTES,
                () -> job("cold-epoch images"),
                "NumPy's shuffled map",
                () -> coldNumpy("images"));
        for (String kind : List.of("resume", "first-batch")) {
            row(kind + " tabular", TIME, () -> job(kind + " tabular"), "open", () -> job("open mill/tabular"));
        }
    }

    void command() throws IOException {
        table("The command, start-up included");
        Shape images = Shape.parse("images");
        row(
                "inspect .mill",
                TIME,
                () -> program("bin/millrace", "inspect", Samples.mill(images)),
                "Python, np.load",
                () -> Commands.pythonProgram(
                        "import numpy; numpy.load('" + ForeignSamples.npyValues(images) + "', 'r')"));
        row(
                "inspect .bp",
                TIME,
                () -> program("bin/millrace", "inspect", ForeignSamples.bp(images)),
                "bpls -l",
                () -> program("bpls", "-l", ForeignSamples.bp(images)));
        row(
                "scan, one epoch of images",
                TIME,
                () -> program(
                        "bin/millrace", "scan", Samples.mill(images), "--field", "x:float32=scale(x,0.003921569)"),
                "cksum",
                () -> program("cksum", Samples.mill(images)));
    }

    /** One epoch over images that take half as much again as the machine's memory. The file is deleted afterwards. */
    void large(long memoryBytes) throws IOException {
        String shape = "uint8x784:float32:256:" + memoryBytes * 3 / 2 / 788;
        Path path = Samples.mill(Shape.parse(shape));
        try {
            Race race = report.race(
                    1,
                    List.of(
                            job("cold-read " + shape),
                            job("cold-epoch " + shape),
                            job("cold-read " + shape),
                            coldNumpy(shape)));
            Race starts = report.race(
                    3,
                    List.of(
                            job(Commands.THIS_JDK, "open mill/" + shape, "-Xmx64m"),
                            job(Commands.THIS_JDK, "resume " + shape, "-Xmx64m")));
            report.table(
                    "A file of " + Files.size(path) / 1_000_000_000 + " GB, larger than memory",
                    "Shuffled epoch",
                    "Sequential read, before and after",
                    "NumPy's shuffled map, first 30 s",
                    "Open",
                    "Resume");
            report.row(
                    BYTES.of(race.rate(1)),
                    BYTES.of(race.rate(0)) + ", " + BYTES.of(race.rate(2)),
                    BYTES.of(race.rate(3)),
                    TIME.of(starts.rate(0)),
                    TIME.of(starts.rate(1)));
        } finally {
            Files.delete(path);
        }
    }

    private interface Input {
        Path path() throws IOException;
    }

    private static Path madeByPython(String name, Path source) throws IOException {
        return Samples.file(name, path -> Processes.run(python("imports.py", "make", path, source)));
    }

    private static List<String> coldNumpy(String shape) throws IOException {
        return python("cold.py", Samples.mill(Shape.parse(shape)));
    }

    private static List<String> peer(String shape, String variant) throws IOException {
        return Commands.fastestPeer(Shape.parse(shape), variant);
    }

    void table(String title) throws IOException {
        report.table(title, "What", "Millrace", "Baseline", "Its speed", "Speed ratio");
    }

    private void feature(String feature, String baselineName, Entrant baseline) throws IOException {
        row(feature, RECORDS, () -> job("feature " + feature), baselineName, baseline);
    }

    private void converting(String name, Object... options) throws IOException {
        Input table = () -> Samples.file(name, path -> Processes.run(python("tables.py", "make", path)));
        Path output = Samples.FOLDER.resolve("converted.mill");
        row(
                name,
                TIME,
                () -> program(Stream.concat(
                                Stream.of("bin/millrace", "convert", "--force", "-o", output, table.path()),
                                Stream.of(options))
                        .toArray()),
                "pyarrow",
                () -> program(
                        python("tables.py", "convert", table.path(), output).toArray()));
        Files.deleteIfExists(output);
    }

    private void importing(String name, Input input, String baselineName) throws IOException {
        row(
                name,
                RECORDS,
                () -> job("import " + input.path()),
                baselineName,
                () -> python("imports.py", "read", input.path()));
    }

    private void bytes(String kind, String workload, String baseline) throws IOException {
        row(
                kind + " " + workload,
                BYTES,
                () -> job(kind + " " + workload),
                baseline,
                () -> job(baseline + " " + workload));
    }

    void row(String name, Unit unit, Entrant own, String baselineName, Entrant baseline) throws IOException {
        if (report.wants(name)) {
            Race race = report.race(5, List.of(own.command(), baseline.command()));
            report.row(
                    name, unit.of(race.rate(0)), baselineName, unit.of(race.rate(1)), Report.times(race.ratio(0, 1)));
        }
    }
}
