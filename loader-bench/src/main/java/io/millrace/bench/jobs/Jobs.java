package io.millrace.bench.jobs;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.Shuffle;
import io.millrace.bench.data.Processes;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Every job, by a name of the form {@code KIND ARGUMENT}. A workload is given as {@link Shape#parse} takes it. */
public final class Jobs {
    private Jobs() {}

    public static Job named(String name) throws IOException {
        String argument = name.substring(name.indexOf(' ') + 1);
        return switch (name.substring(0, name.indexOf(' '))) {
            case "batches" -> new Epochs(Features.workload(argument));
            case "one-thread" ->
                new Epochs((argument.contains("/") ? Features.of(argument) : Features.workload(argument)).threads(1));
            case "summed" -> new Epochs(Features.workload(argument), true);
            case "sleeping" -> Features.sleeping(argument);
            case "copy-loop" -> new CopyLoop(Shape.parse(argument));
            case "feature" -> new Epochs(Features.of(argument));
            case "run" -> RunJobs.named(argument);
            case "filtering" -> RunJobs.filtering(argument);
            case "views" -> new Views(Samples.open(argument), Shuffle.none());
            case "shuffled-views" -> new Views(Samples.open(argument), Shuffle.seed(0));
            case "in-place" ->
                epochs(InPlace.parse(argument).open(), InPlace.parse(argument).shape());
            case "converted" ->
                epochs(
                        InPlace.parse(argument).openConverted(),
                        InPlace.parse(argument).shape());
            case "open" -> open(InPlace.parse(argument));
            case "import" -> importing(Path.of(argument));
            case "photos" -> PhotoJobs.named(argument);
            case "lines" -> importing(Path.of(argument), ReadOptions.defaults().withFormat("text"));
            case "convert" -> FileJobs.convert(InPlace.parse(argument));
            case "remote" -> RemoteRun.later(argument);
            case "command" -> () -> Processes.run(List.of(argument.split("\t", -1)));
            default -> onFile(name.substring(0, name.indexOf(' ')), Shape.parse(argument));
        };
    }

    private static Job onFile(String kind, Shape shape) throws IOException {
        Path path = Samples.mill(shape);
        return switch (kind) {
            case "first-batch" -> FileJobs.freshEpoch(shape, 1);
            case "first-epoch" -> FileJobs.freshEpoch(shape, Long.MAX_VALUE);
            case "later-epoch" -> FileJobs.laterEpoch(shape);
            case "cold-epoch" -> FileJobs.cold(path, FileJobs.freshEpoch(shape, Long.MAX_VALUE));
            case "cold-read" -> FileJobs.cold(path, FileJobs.read(path, false));
            case "read-and-crc" -> FileJobs.read(path, true);
            case "resume" -> FileJobs.resume(shape);
            case "verify" -> FileJobs.verify(path);
            case "export" -> FileJobs.export(shape);
            case "write" -> FileJobs.write(shape);
            case "write-columns" -> FileJobs.writeColumns(shape);
            case "plain-write" -> FileJobs.plainWrite(shape);
            default -> throw new IllegalArgumentException("no job " + kind);
        };
    }

    private static Job epochs(Dataset data, Shape shape) throws IOException {
        return new Epochs(Epochs.workload(data, shape));
    }

    private static Job open(InPlace file) throws IOException {
        InPlace.Opener opener = file.opener();
        return () -> {
            try (Dataset data = opener.open()) {
                return Long.signum(data.size());
            }
        };
    }

    private static Job importing(Path path) {
        ReadOptions options = path.toFile().isDirectory()
                ? ReadOptions.defaults().withSetting("size", "224")
                : ReadOptions.defaults();
        return importing(path, options);
    }

    private static Job importing(Path path, ReadOptions options) {
        return () -> {
            try (Dataset data = Dataset.open(path, options)) {
                return data.size();
            }
        };
    }
}
