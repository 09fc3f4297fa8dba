package io.millrace.bench;

import io.millrace.Batch;
import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.Format;
import io.millrace.Loader;
import io.millrace.Progress;
import io.millrace.ReadOptions;
import io.millrace.Shuffle;
import io.millrace.cli.demo.Classifier;
import io.millrace.cli.demo.FashionMnist;
import io.millrace.cli.demo.FashionMnist.Split;
import io.millrace.cli.demo.Training;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Measures what a shuffle's window costs in accuracy on the worst input: Fashion-MNIST sorted by class. The one argument
 * is the folder of its IDX files.
 */
public final class WindowAccuracy {
    private static final int SEEDS = 5;
    private static final int WINDOWS_IN_THE_DATA = 10;

    /** The orders that are compared. */
    enum Order {
        FULL("Full shuffle"),
        WINDOW("Millrace, 10% window"),
        SLIDING("Sliding buffer of 10%"),
        NONE("No shuffle");

        final String title;

        Order(String title) {
            this.title = title;
        }
    }

    /** The batches of a list of ids. Each is released when the next is asked for. */
    private static final class ByIds implements Iterator<Batch> {
        private final Loader loader;
        private final long[] ids;
        private int next;
        private @Nullable Batch last;

        ByIds(Loader loader, long[] ids) {
            this.loader = loader;
            this.ids = ids;
        }

        @Override
        public boolean hasNext() {
            return next < ids.length;
        }

        @Override
        public Batch next() {
            if (last != null) {
                last.release();
            }
            int first = next;
            next = Math.min(ids.length, first + Training.BATCH_SIZE);
            try {
                last = loader.batch(Arrays.copyOfRange(ids, first, next));
                return last;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private WindowAccuracy() {}

    public static void main(String[] args) throws IOException {
        if (args.length != 1) {
            System.err.println("Name the folder of Fashion-MNIST's IDX files.");
            System.exit(2);
        }
        Map<Order, DoubleSummaryStatistics> results = measure(FashionMnist.in(Path.of(args[0])));
        System.out.println("| Order | Held-out accuracy, mean of " + SEEDS + " seeds | Lowest | Highest |");
        System.out.println("|---|---|---|---|");
        results.forEach((order, percent) -> System.out.printf(
                Locale.ROOT,
                "| %s | %.2f%% | %.2f%% | %.2f%% |%n",
                order.title,
                percent.getAverage(),
                percent.getMin(),
                percent.getMax()));
    }

    /** Returns each order's accuracies, in percent. */
    static Map<Order, DoubleSummaryStatistics> measure(FashionMnist images) throws IOException {
        Map<Order, DoubleSummaryStatistics> results = new EnumMap<>(Order.class);
        try (Dataset train = images.imported(Split.TRAIN, ReadOptions.defaults());
                Dataset test = images.imported(Split.TEST, ReadOptions.defaults());
                Dataset sorted = sortedByClass(train)) {
            for (Order order : Order.values()) {
                DoubleSummaryStatistics percent = new DoubleSummaryStatistics();
                for (int seed = 0; seed < SEEDS; seed++) {
                    percent.accept(100 * Training.accuracy(train(sorted, order, seed), test));
                }
                results.put(order, percent);
            }
        }
        return results;
    }

    /** Returns the order of a shuffle buffer: it fills in file order, and a random record leaves as each one enters. */
    static long[] slidingOrder(int size, int window, Random random) {
        long[] ids = LongStream.range(0, size).toArray();
        for (int position = 0; position < size; position++) {
            int chosen = position + random.nextInt(Math.min(window, size - position));
            long id = ids[chosen];
            ids[chosen] = ids[position];
            ids[position] = id;
        }
        return ids;
    }

    private static Classifier train(Dataset data, Order order, int seed) throws IOException {
        int size = Math.toIntExact(data.size());
        int window = size / WINDOWS_IN_THE_DATA;
        Shuffle shuffle = Shuffle.seed(seed)
                .withEnabled(order != Order.NONE)
                .withWindow(order == Order.WINDOW ? Extent.records(window) : Extent.ALL);
        Training training = new Training(data, shuffle);
        if (order != Order.SLIDING) {
            return training.run(Progress.NONE);
        }
        Random random = new Random(seed);
        return training.run(
                Progress.NONE, (loader, epoch) -> () -> new ByIds(loader, slidingOrder(size, window, random)));
    }

    private static Dataset sortedByClass(Dataset data) throws IOException {
        int greatest = Objects.requireNonNull(data.statistics("label").max()).intValue();
        return Format.imported(Path.of("sorted.mill"), data.schema(), ReadOptions.defaults(), writer -> {
            for (int label = 0; label <= greatest; label++) {
                for (Cursor cursor = data.cursor(); cursor.next(); ) {
                    if (cursor.value("label").getInt(0) == label) {
                        writer.column("image").put(cursor.value("image"));
                        writer.column("label").put(label);
                        writer.endRecord();
                    }
                }
            }
        });
    }
}
