package io.millrace.remote;

import io.millrace.Batch;
import io.millrace.Checkpoint;
import io.millrace.Dataset;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.ReadOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** One rank in a process of its own. It prints a hash of each batch. */
final class Trainer {
    private Trainer() {}

    /** Takes a URL, the cache and its MiB, the rank and the world size, a checkpoint's file, and the step to save it at. */
    public static void main(String[] args) throws IOException {
        ReadOptions options = ReadOptions.defaults()
                .withCache(Path.of(args[1]))
                .withCacheSize(Long.parseLong(args[2]) * Data.MIB)
                .withSetting("timeout", "1");
        Path saved = Path.of(args[5]);
        try (Dataset data = Dataset.open(URI.create(args[0]), options)) {
            LoaderBuilder builder = Data.loader(data).rank(Integer.parseInt(args[3]), Integer.parseInt(args[4]));
            if (Files.exists(saved)) {
                builder.resume(Checkpoint.load(saved));
            }
            try (Loader loader = builder.build()) {
                for (Batch batch : loader.epoch(0)) {
                    if (batch.step() == Long.parseLong(args[6])) {
                        loader.checkpoint().save(saved);
                    }
                    System.out.println(Data.hash(batch));
                }
            }
        }
    }
}
