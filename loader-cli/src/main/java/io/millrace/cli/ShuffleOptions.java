package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.LoaderBuilder;
import io.millrace.Shuffle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that decide the order of records. Those not given are the dataset's own, as CNTK configures them. */
final class ShuffleOptions {
    @Option(names = "--seed", paramLabel = "N", description = "Seeds the shuffle (default 0).")
    @Nullable
    Long seed;

    @Option(names = "--no-shuffle", description = "Keeps the file's order.")
    boolean noShuffle;

    @Option(names = "--shuffle", description = "Shuffles even if a CNTK configuration says not to.")
    boolean shuffle;

    @Option(
            names = "--window",
            paramLabel = "N|SIZE|all",
            description = "How much is mixed at a time: records, or a size such as 512MiB (default 4GiB).")
    @Nullable
    Extent window;

    @Option(names = "--block", paramLabel = "N|SIZE", description = "How much is read together, past the window.")
    @Nullable
    Extent block;

    Shuffle of(Dataset data) {
        check();
        Shuffle order = data.shuffle();
        order = shuffle || noShuffle ? order.withEnabled(shuffle) : order;
        order = seed == null ? order : order.withSeed(seed);
        order = window == null ? order : order.withWindow(window);
        return block == null ? order : order.withBlock(block);
    }

    /** Changes what was given in the shuffle of each of a loader's datasets. */
    LoaderBuilder applyTo(LoaderBuilder builder) {
        check();
        if (shuffle || noShuffle) {
            builder.shuffle(shuffle);
        }
        Optional.ofNullable(seed).ifPresent(builder::seed);
        Optional.ofNullable(window).ifPresent(builder::window);
        Optional.ofNullable(block).ifPresent(builder::block);
        return builder;
    }

    private void check() {
        if (shuffle && noShuffle) {
            throw new IllegalArgumentException("choose between --shuffle and --no-shuffle");
        }
    }
}
