package io.millrace.images;

import io.millrace.ReadOptions;
import io.millrace.images.codec.Codec;
import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import io.millrace.source.ImageCodec;
import io.millrace.source.Pixels;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the options ask of one column of images.
 *
 * @param height that of every image, or {@link Column#VARIABLE} for each its own, or {@link #FOUND}
 * @param width likewise
 * @param channels from 1 to 4, or {@link #FOUND}
 * @param stretches whether images are stretched to that height and width, rather than refused for having others
 * @param shorter what a longer shorter side is shrunk to
 * @param quality that of the JPEG files which are made
 * @param checksPixels whether opening reads through the images that it keeps, rather than only their headers
 */
record ImageSettings(
        int height,
        int width,
        int channels,
        boolean stretches,
        int shorter,
        Store store,
        int quality,
        boolean checksPixels) {
    /** Stands for what the images themselves have. */
    static final int FOUND = 0;

    private static final Pattern WIDTH_BY_HEIGHT = Pattern.compile("([1-9]\\d{0,5})(?:[xX]([1-9]\\d{0,5}))?");
    private static final int DEFAULT_QUALITY = 95;
    private static final int MAX_SIDE = 999_999;

    /** How images are stored. */
    enum Store {
        /** As their own files. One that is resized stays a JPEG if it was one, and else becomes a PNG. */
        ORIGINAL,
        /** Likewise, but a JPEG gets restart markers, without loss, so that a crop can skip the rest of it. */
        SEEKABLE,
        RAW,
        JPEG;

        boolean keepsFiles() {
            return this == ORIGINAL || this == SEEKABLE;
        }
    }

    static ImageSettings of(ReadOptions options, String column) {
        Optional<Column> like =
                options.schemaLike().filter(schema -> schema.has(column)).map(schema -> schema.column(column));
        Optional<Integer> channels = number(
                options, "channels", Pixels.MAX_CHANNELS, "1 for grey or 3 for RGB, or 2 or 4 for the same with alpha");
        Optional<String> size = options.setting("size");
        int[] shape = {FOUND, FOUND, channels.orElse(FOUND)};
        size.ifPresent(text -> parseSize(text, shape));
        like.ifPresent(model -> takeShape(model, shape));
        Optional<Integer> shorter = number(options, "shorter", MAX_SIDE, "a length such as 256");
        Optional<Integer> quality = number(options, "quality", 100, "a JPEG quality from 1 to 100");
        boolean raw = like.map(model -> !model.isEncoded()).orElse(size.isPresent());
        Store store = choice(options, "store", "original", "seekable", "raw", "jpeg")
                .map(name -> Store.valueOf(name.toUpperCase(Locale.ROOT)))
                .orElse(quality.isPresent() ? Store.JPEG : raw ? Store.RAW : Store.ORIGINAL);
        if (shorter.isPresent() && size.isPresent()) {
            throw new IllegalArgumentException(
                    "the setting size stretches images, and shorter keeps their aspect; give one");
        }
        if (quality.isPresent() && store == Store.RAW) {
            throw new IllegalArgumentException(
                    "raw pixels have no quality; leave out one of the settings store and quality");
        }
        if (store == Store.SEEKABLE && !Codec.canMakeSeekable()) {
            throw new IllegalArgumentException(
                    "the setting store is \"seekable\", which needs libjpeg-turbo 3.1 or later; install that, or leave the setting out");
        }
        boolean checksPixels = !choice(options, "check", "pixels", "headers").equals(Optional.of("headers"));
        return new ImageSettings(
                shape[0],
                shape[1],
                shape[2],
                size.isPresent() || raw,
                shorter.orElse(Integer.MAX_VALUE),
                store,
                quality.orElse(DEFAULT_QUALITY),
                checksPixels);
    }

    /** Tells whether images are made anew, rather than all kept as they are. */
    boolean recodes() {
        return store != Store.ORIGINAL || stretches || shorter != Integer.MAX_VALUE;
    }

    int heightFor(ImageCodec.Header own) {
        return stretches && height > 0 ? height : shrunk(own.height(), own.width());
    }

    int widthFor(ImageCodec.Header own) {
        return stretches && width > 0 ? width : shrunk(own.width(), own.height());
    }

    private int shrunk(int along, int across) {
        int least = Math.min(along, across);
        return least <= shorter ? along : (int) ((long) along * shorter / least);
    }

    private static void takeShape(Column model, int[] shape) {
        String theirs = "column \"" + model.name() + "\" of the dataset to be like is " + model.signature();
        if (model.rank() != 3 || model.fixedElements() == 0 || model.size(2) > Pixels.MAX_CHANNELS) {
            throw new IllegalArgumentException(theirs + ", but images have a height, a width and 1 to 4 channels");
        }
        // Parts that differ in their channels can all be RGB.
        int[] wanted = {model.size(0), model.size(1), model.size(2) == Column.VARIABLE ? 3 : model.size(2)};
        for (int axis = 0; axis < shape.length; axis++) {
            if (shape[axis] != FOUND && shape[axis] != wanted[axis]) {
                throw new IllegalArgumentException(theirs + ", against the settings size and channels; leave them out");
            }
            shape[axis] = wanted[axis];
        }
    }

    private static void parseSize(String text, int[] shape) {
        Matcher parts = WIDTH_BY_HEIGHT.matcher(text);
        if (parts.matches()) {
            shape[1] = Integer.parseInt(parts.group(1));
            shape[0] = parts.group(2) == null ? shape[1] : Integer.parseInt(parts.group(2));
        }
        if (shape[0] == FOUND || (long) shape[0] * shape[1] * Pixels.MAX_CHANNELS >= Limits.RECORD_BYTES) {
            throw refusal(
                    "size", text, "a side such as 224, or WIDTHxHEIGHT such as 224x160, with fewer than 2^28 pixels");
        }
    }

    private static Optional<Integer> number(ReadOptions options, String name, int max, String wanted) {
        return options.setting(name).map(text -> {
            if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > max) {
                throw refusal(name, text, wanted);
            }
            return Integer.valueOf(text);
        });
    }

    private static Optional<String> choice(ReadOptions options, String name, String... choices) {
        Optional<String> chosen = options.setting(name);
        if (chosen.isPresent() && !List.of(choices).contains(chosen.get())) {
            throw refusal(name, chosen.get(), "one of " + String.join(", ", choices));
        }
        return chosen;
    }

    private static IllegalArgumentException refusal(String name, String text, String wanted) {
        return new IllegalArgumentException("the setting " + name + " is \"" + text + "\"; give " + wanted);
    }
}
