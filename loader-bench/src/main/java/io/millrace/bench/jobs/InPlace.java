package io.millrace.bench.jobs;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.bench.data.ForeignSamples;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A reference workload's records in a format that is read in place. */
record InPlace(String format, Shape shape) {
    /** Reads {@code FORMAT/WORKLOAD}. */
    static InPlace parse(String text) {
        return new InPlace(text.substring(0, text.indexOf('/')), Shape.parse(text.substring(text.indexOf('/') + 1)));
    }

    /** Opens a file that has been made. */
    interface Opener {
        Dataset open() throws IOException;
    }

    /** Makes the files, and returns what opens them with their columns named as the workload's. */
    Opener opener() throws IOException {
        Path path =
                switch (format) {
                    case "mill" -> Samples.mill(shape);
                    case "npy", "raw" -> ForeignSamples.npyValues(shape);
                    case "idx" -> ForeignSamples.idx(shape);
                    case "megatron" -> ForeignSamples.megatron(shape);
                    case "bp" -> ForeignSamples.bp(shape);
                    default -> ForeignSamples.written(shape, "." + format);
                };
        return switch (format) {
            case "npy", "idx" -> withLabels(path, ReadOptions.defaults(), ForeignSamples.npyCompanion(shape));
            case "raw" ->
                withLabels(
                        path,
                        ReadOptions.defaults()
                                .withFormat("raw")
                                .withType("data", shape.stored())
                                .withSetting("shape", "" + shape.width())
                                .withSetting("offset", "" + ForeignSamples.NPY_HEADER_BYTES),
                        ForeignSamples.npyCompanion(shape));
            case "megatron" -> () -> renamed(Dataset.open(path), "tokens", "x");
            case "bp" -> () -> Dataset.open(path, ReadOptions.defaults().withSetting("rows", "x,y"));
            default -> () -> Dataset.open(path);
        };
    }

    Dataset open() throws IOException {
        return opener().open();
    }

    /** Opens the same records converted to {@code .mill}, in which they keep the shapes that this format gives them. */
    Dataset openConverted() throws IOException {
        if (!format.equals("cbf")) {
            return Dataset.open(Samples.mill(shape));
        }
        try (Dataset data = open()) {
            return Dataset.open(Samples.file(Path.of(data.name()).getFileName() + ".mill", data::writeTo));
        }
    }

    private static Opener withLabels(Path values, ReadOptions options, Path labels) {
        return () -> {
            List<Dataset> parts = List.of(
                    renamed(Dataset.open(values, options), "data", "x"), renamed(Dataset.open(labels), "data", "y"));
            return Dataset.join(parts).owning(parts);
        };
    }

    private static Dataset renamed(Dataset data, String from, String to) {
        return data.rename(from, to).owning(List.of(data));
    }
}
