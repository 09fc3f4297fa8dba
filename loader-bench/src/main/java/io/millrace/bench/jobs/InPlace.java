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

    /** Opens the records, with their columns named as the workload's. */
    Dataset open() throws IOException {
        return switch (format) {
            case "mill" -> Dataset.open(Samples.mill(shape));
            case "npy" -> withLabels(ForeignSamples.npyValues(shape));
            case "idx" -> withLabels(ForeignSamples.idx(shape));
            case "megatron" -> renamed(ForeignSamples.megatron(shape), "tokens", "x");
            case "bp" ->
                Dataset.open(ForeignSamples.bp(shape), ReadOptions.defaults().withSetting("rows", "x,y"));
            default -> Dataset.open(ForeignSamples.written(shape, "." + format));
        };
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

    private Dataset withLabels(Path values) throws IOException {
        List<Dataset> parts =
                List.of(renamed(values, "data", "x"), renamed(ForeignSamples.npyCompanion(shape), "data", "y"));
        return Dataset.join(parts).owning(parts);
    }

    private static Dataset renamed(Path path, String from, String to) throws IOException {
        Dataset data = Dataset.open(path);
        return data.rename(from, to).owning(List.of(data));
    }
}
