package io.millrace.bench.jobs;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.ReadOptions;
import io.millrace.bench.data.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;

/** One run from a server, in a JVM of its own that starts with nothing cached. It prints the seconds that it took. */
public final class RemoteRun {
    private static final int CONNECTIONS = 32;
    private static final int RANGE_BYTES = 8 << 20;

    private RemoteRun() {}

    /**
     * Takes an empty folder and a URL, and then {@code download SHARDS SHARD_BYTES} or {@code load SHAPE CACHE_BYTES
     * WINDOW BLOCK RANKS FIRST_STEP STEPS}.
     */
    public static void main(String[] args) throws IOException {
        long start = System.nanoTime();
        if (args[2].equals("download")) {
            download(Path.of(args[0]), args[1], Integer.parseInt(args[3]), Long.parseLong(args[4]));
        } else {
            ReadOptions options =
                    ReadOptions.defaults().withCache(Path.of(args[0])).withCacheSize(Long.parseLong(args[4]));
            Dataset data = Dataset.open(URI.create(args[1]), options);
            LoaderBuilder builder = Epochs.workload(data, Shape.parse(args[3]))
                    .window(Extent.parse(args[5]))
                    .rank(0, Integer.parseInt(args[7]));
            if (!args[6].equals("default")) {
                builder.block(Extent.parse(args[6]));
            }
            Iterator<Batch> batches =
                    builder.build().epoch(0, Long.parseLong(args[8])).iterator();
            for (long left = Long.parseLong(args[9]); left > 0 && batches.hasNext(); left--) {
                batches.next();
            }
        }
        System.out.println((double) (System.nanoTime() - start) / 1e9);
    }

    /** Returns the name of a shard in the folders that are served. */
    public static String shardName(int shard) {
        return "shard-" + shard + ".mill";
    }

    /** Returns the job of later epochs, given a shape, a URL and the cache's folder with tabs between them. */
    static Job later(String argument) throws IOException {
        String[] words = argument.split("\t", -1);
        Dataset data = Dataset.open(URI.create(words[1]), ReadOptions.defaults().withCache(Path.of(words[2])));
        LoaderBuilder builder = Epochs.workload(data, Shape.parse(words[0]));
        try (Loader first = builder.build()) {
            first.epoch(0).forEach(Batch::size);
        }
        return new Epochs(builder);
    }

    /** Saves all shards as the tools of object stores do, in ranges on many connections. */
    private static void download(Path folder, String url, int shards, long shardBytes) throws IOException {
        System.setProperty("http.maxConnections", String.valueOf(CONNECTIONS));
        ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
        List<CompletableFuture<Void>> ranges = new ArrayList<>();
        for (int shard = 0; shard < shards; shard++) {
            URI from = URI.create(url + "/" + shardName(shard));
            Path to = Files.createFile(folder.resolve(shardName(shard)));
            LongStream.iterate(0, at -> at < shardBytes, at -> at + RANGE_BYTES)
                    .forEach(at -> ranges.add(CompletableFuture.runAsync(() -> save(from, to, at), threads)));
        }
        threads.shutdown();
        ranges.forEach(CompletableFuture::join);
    }

    private static void save(URI from, Path to, long position) {
        try (RandomAccessFile file = new RandomAccessFile(to.toFile(), "rw")) {
            URLConnection connection = from.toURL().openConnection();
            connection.setRequestProperty("Range", "bytes=" + position + "-" + (position + RANGE_BYTES - 1));
            byte[] block = new byte[256 << 10];
            file.seek(position);
            try (InputStream in = connection.getInputStream()) {
                for (int count; (count = in.readNBytes(block, 0, block.length)) > 0; ) {
                    file.write(block, 0, count);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
