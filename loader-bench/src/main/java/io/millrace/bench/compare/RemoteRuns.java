package io.millrace.bench.compare;

import io.millrace.Manifest;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import io.millrace.bench.data.SlowServer;
import io.millrace.bench.jobs.RemoteRun;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.agrona.IoUtil;

/**
 * Reads datasets from a {@link SlowServer}. Their shards are links to one file, so that a terabyte takes no room; the
 * client cannot tell.
 */
final class RemoteRuns {
    private static final int ROUNDS = 3;
    private static final int LATER_ROUNDS = 9;
    private static final int SMALL_SHARDS = 48;
    private static final int LARGE_SHARDS = 128;
    private static final int HUGE_SHARDS = 16_000;
    private static final long DEFAULT_CACHE = 16L << 30;
    private static final long THREE_WINDOWS = 3 * (512L << 20);
    private static final long ALL_STEPS = Long.MAX_VALUE;
    /** Each fills a shard of 64 MB. */
    private static final Map<String, String> SHARDS = new TreeMap<>(Map.of(
            "images", "uint8x784:float32:256:81000",
            "tabular", "float32x32:float32:1024:485000",
            "tokens", "uint16~204:int64:64:154000",
            "photos", "uint8x150528:uint8:256:425"));

    private final Report report;
    private final Path scratch = Samples.FOLDER.resolve("remote-scratch");

    /** How a loader is set up. */
    private record Setup(String name, int shards, long cacheBytes, String window, String block, int ranks) {}

    private record Outcome(double seconds, long bytes) {}

    RemoteRuns(Report report) {
        this.report = report;
    }

    void all() throws IOException {
        try (SlowServer server = new SlowServer(Samples.FOLDER)) {
            report.table(
                    "Remote data: the first epoch",
                    "Workload",
                    "Setup",
                    "MB/s",
                    "Download, MB/s",
                    "Ratio",
                    "Fetched, of the rank's share");
            for (String workload : SHARDS.keySet()) {
                firstEpoch(
                        server,
                        workload,
                        new Setup("3 GB, all cached", SMALL_SHARDS, DEFAULT_CACHE, "4GiB", "default", 1));
                firstEpoch(
                        server,
                        workload,
                        new Setup("8 GB, 2 MiB blocks", LARGE_SHARDS, THREE_WINDOWS, "512MiB", "2MiB", 1));
                firstEpoch(
                        server,
                        workload,
                        new Setup("8 GB, 256 KiB blocks", LARGE_SHARDS, THREE_WINDOWS, "512MiB", "default", 1));
                firstEpoch(
                        server,
                        workload,
                        new Setup("8 GB, one of 8 ranks", LARGE_SHARDS, THREE_WINDOWS, "512MiB", "default", 8));
            }
            report.table("Remote data: the first batch", "Workload", "Dataset", "Seconds", "In mid-epoch");
            for (String workload : SHARDS.keySet()) {
                firstBatch(server, workload, "3 GB", SMALL_SHARDS);
                firstBatch(server, workload, "1 TB", HUGE_SHARDS);
            }
            report.table("Remote data: later epochs", "Workload", "Of local files", "Fetched in all epochs");
            for (String workload : List.of("images", "tabular", "embeddings", "tokens")) {
                laterEpochs(server, workload);
            }
        } finally {
            emptyScratch();
        }
    }

    private void firstEpoch(SlowServer server, String workload, Setup setup) throws IOException {
        if (!report.wants("first epoch, " + workload + ", " + setup.name())) {
            return;
        }
        Path folder = folder(workload, setup.shards());
        long shardBytes = Files.size(folder.resolve(RemoteRun.shardName(0)));
        double share = (double) shardBytes * setup.shards() / setup.ranks();
        int downloaded =
                Math.min(setup.shards() / setup.ranks(), SMALL_SHARDS); // More would take disk, at the same rate.
        double[] ours = new double[ROUNDS];
        double[] theirs = new double[ROUNDS];
        long fetched = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Outcome epoch = load(server, folder, workload, setup, 0, ALL_STEPS);
            ours[round] = share / epoch.seconds() / 1e6;
            theirs[round] = (double) shardBytes
                    * downloaded
                    / run(server, folder, "download", downloaded, shardBytes).seconds()
                    / 1e6;
            fetched = Math.max(fetched, epoch.bytes());
        }
        report.row(
                workload,
                setup.name(),
                Report.number(median(round -> ours[round])),
                Report.number(median(round -> theirs[round])),
                Report.times(median(round -> ours[round] / theirs[round])),
                Report.times((double) fetched / share));
    }

    private void firstBatch(SlowServer server, String workload, String size, int shards) throws IOException {
        if (!report.wants("first batch, " + workload + ", " + size)) {
            return;
        }
        Path folder = folder(workload, shards);
        Shape shape = Shape.parse(shardShape(workload));
        long middle = (long) shape.records() * shards / shape.batchSize() * 3 / 5;
        Setup defaults = new Setup("", shards, DEFAULT_CACHE, "4GiB", "default", 1);
        double[][] seconds = new double[ROUNDS][2];
        for (double[] round : seconds) {
            round[0] = load(server, folder, workload, defaults, 0, 1).seconds();
            round[1] = load(server, folder, workload, defaults, middle, 1).seconds();
        }
        report.row(
                workload,
                size,
                Report.number(median(round -> seconds[round][0])),
                Report.number(median(round -> seconds[round][1])));
    }

    private void laterEpochs(SlowServer server, String workload) throws IOException {
        if (!report.wants("later epochs, " + workload)) {
            return;
        }
        Path file = Samples.mill(Shape.parse(workload));
        emptyScratch();
        server.takeSentBytes();
        Race race = report.race(
                LATER_ROUNDS,
                List.of(
                        Commands.job("remote " + String.join("\t", workload, server.url(file), scratch.toString())),
                        Commands.job("batches " + workload)));
        report.row(
                workload,
                Report.times(race.ratio(0, 1)),
                Report.times((double) server.takeSentBytes() / (double) Files.size(file)));
    }

    private Outcome load(SlowServer server, Path folder, String workload, Setup setup, long firstStep, long steps)
            throws IOException {
        return run(
                server,
                folder,
                "load",
                shardShape(workload),
                setup.cacheBytes(),
                setup.window(),
                setup.block(),
                setup.ranks(),
                firstStep,
                steps);
    }

    private Outcome run(SlowServer server, Path folder, Object... arguments) throws IOException {
        emptyScratch();
        List<String> command = new ArrayList<>(List.of(
                Commands.THIS_JDK.resolve("bin/java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path"),
                RemoteRun.class.getName(),
                Files.createDirectories(scratch).toString(),
                server.url(folder)));
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        server.takeSentBytes();
        Process process = new ProcessBuilder(command).start();
        String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        String seconds = process.inputReader(StandardCharsets.UTF_8).readLine();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(Arrays.toString(arguments) + " failed: " + errors);
        }
        return new Outcome(Double.parseDouble(seconds), server.takeSentBytes());
    }

    private void emptyScratch() {
        IoUtil.delete(scratch.toFile(), false);
    }

    private static Path folder(String workload, int shards) throws IOException {
        Shape shape = Shape.parse(shardShape(workload));
        Path shard = Samples.mill(shape);
        Path folder = Files.createDirectories(Samples.FOLDER.resolve("remote-" + workload + "-" + shards));
        if (!Files.exists(folder.resolve(Manifest.FILE_NAME))) {
            List<Manifest.Shard> listed = new ArrayList<>();
            for (int index = 0; index < shards; index++) {
                Path link = folder.resolve(RemoteRun.shardName(index));
                Files.deleteIfExists(link);
                Files.createSymbolicLink(link, folder.relativize(shard));
                listed.add(Manifest.Shard.of(shard, RemoteRun.shardName(index)));
            }
            Files.write(
                    folder.resolve(Manifest.FILE_NAME),
                    Manifest.of(Samples.schema(shape)).with(listed).toBytes());
        }
        return folder;
    }

    private static String shardShape(String workload) {
        return Objects.requireNonNull(SHARDS.get(workload));
    }

    private static double median(IntToDoubleFunction ofRound) {
        return IntStream.range(0, ROUNDS).mapToDouble(ofRound).sorted().toArray()[ROUNDS / 2];
    }
}
