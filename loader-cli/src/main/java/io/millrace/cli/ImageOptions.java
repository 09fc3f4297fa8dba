package io.millrace.cli;

import io.millrace.ReadOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for images, each of which is short for a setting. */
final class ImageOptions {
    private static final int ORDER = 200;

    @Option(
            names = "--size",
            paramLabel = "WxH",
            order = ORDER,
            description = "Images: stretches them to this size, as raw pixels.")
    @Nullable
    String size;

    @Option(
            names = "--shorter",
            paramLabel = "N",
            order = ORDER + 1,
            description = "Images: shrinks their shorter side to N, keeping the aspect.")
    @Nullable
    String shorter;

    @Option(
            names = "--store",
            paramLabel = "HOW",
            order = ORDER + 2,
            description = "Images: original (the default), seekable, raw or jpeg.")
    @Nullable
    String store;

    @Option(
            names = "--quality",
            paramLabel = "Q",
            order = ORDER + 3,
            description = "Images: stores them as JPEG of this quality, 1 to 100.")
    @Nullable
    String quality;

    ReadOptions addTo(ReadOptions options) {
        if (size != null || shorter != null) {
            VectorModule.load();
        }
        ReadOptions sized = InputOptions.with(InputOptions.with(options, "size", size), "shorter", shorter);
        return InputOptions.with(InputOptions.with(sized, "store", store), "quality", quality);
    }
}
