package io.millrace.images.codec;

import io.millrace.source.Cut;
import io.millrace.source.ImageCodec;
import io.millrace.source.Pixels;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a cut of an image file: it works out which stored pixels the cut draws on, decodes only those, turns them
 * upright and resizes them. For one thread, whose buffers it keeps.
 */
final class Decoder {

    /** After a reduction, the resampler must have this much shrinking left, which hides the decoder's cruder filter. */
    private static final int LEAST_SHRINKING = 2;

    private final Supplier<JpegFile> jpegs;
    private final Taps columns = new Taps();
    private final Taps rows = new Taps();
    private final Resampler resampler = new Resampler();
    private final Pixels stored = new Pixels();
    private final Pixels upright = new Pixels();

    private @Nullable JpegFile jpeg;

    /** Asks for a JPEG decoder only once it meets a JPEG, since finding one may load a library. */
    Decoder(Supplier<JpegFile> jpegs) {
        this.jpegs = jpegs;
    }

    /** Reads a file's header. If {@code checked}, it reads through the pixels too. */
    ImageCodec.Header header(DirectBuffer file, boolean checked) throws IOException {
        try {
            ImageFile image = open(file);
            if (checked) {
                image.check(stored);
            }
            Orientation turn = OrientationTag.of(file);
            return new ImageCodec.Header(turn.height(image), turn.width(image), image.channels(), turn.tag());
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw explained(e);
        }
    }

    void decode(DirectBuffer file, Orientation turn, Cut cut, int channels, Pixels target) throws IOException {
        try {
            ImageFile image = open(file);
            if (turn.width(image) != cut.x().imageSize()
                    || turn.height(image) != cut.y().imageSize()) {
                throw new IOException("it has " + turn.width(image) + "x" + turn.height(image) + " pixels, but "
                        + cut.x().imageSize() + "x" + cut.y().imageSize() + " are recorded for it");
            }
            decode(image, turn, cut, channels, target);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw explained(e);
        }
    }

    /** See {@link Codec#seekable}. */
    byte[] seekable(byte[] file) throws IOException {
        try {
            ImageFile image = open(new UnsafeBuffer(file));
            if (!(image instanceof JpegFile original)) {
                image.check(stored);
                return file;
            }
            int interval = original.bestInterval();
            int count = image.width() * image.height();
            image.decode(1, 0, 0, stored.reshape(image.width(), image.height(), Pixels.MAX_CHANNELS));
            byte[] rewritten = TurboRewriter.rewrite(file, interval).orElse(file);
            open(new UnsafeBuffer(rewritten))
                    .decode(1, 0, 0, upright.reshape(stored.width(), stored.height(), Pixels.MAX_CHANNELS));
            // They differ for a progressive file that lacks its last scans, since libjpeg smooths that.
            return Arrays.equals(stored.packed(), 0, count, upright.packed(), 0, count) ? rewritten : file;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw explained(e);
        }
    }

    void resize(Pixels box, Cut cut, Pixels target) {
        columns.planWithinBox(cut.x());
        rows.planWithinBox(cut.y());
        resampler.resize(box, columns.from(), rows.from(), columns, rows, target);
    }

    private void decode(ImageFile image, Orientation turn, Cut cut, int channels, Pixels target) throws IOException {
        int reduction = cut.isExact() ? 1 : reduction(cut, image.maxReduction());
        columns.plan(cut.x(), reduction, turn.reversesColumns());
        rows.plan(cut.y(), reduction, turn.reversesRows());
        Pixels drawnOn = cut.resizes() ? upright : target;
        boolean turns = turn.tag() != Orientation.UPRIGHT.tag();
        Pixels region = turns ? stored : drawnOn;
        Taps across = turn.transposes() ? rows : columns;
        Taps down = turn.transposes() ? columns : rows;
        region.reshape(across.extent(), down.extent(), channels);
        image.decode(reduction, across.storedFrom(), down.storedFrom(), region);
        Colours.fromRgba(region);
        if (turns) {
            turn.apply(region, drawnOn);
        }
        if (cut.resizes()) {
            resampler.resize(drawnOn, 0, 0, columns, rows, target);
        }
    }

    private static int reduction(Cut cut, int max) {
        int shrinking = Math.min(
                cut.x().boxSize() / cut.x().resizedSize(),
                cut.y().boxSize() / cut.y().resizedSize());
        return Math.min(max, Integer.highestOneBit(Math.max(1, shrinking / LEAST_SHRINKING)));
    }

    private ImageFile open(DirectBuffer file) throws IOException {
        if (!JpegFile.recognizes(file)) {
            return ImageIoFile.read(file);
        }
        if (jpeg == null) {
            jpeg = jpegs.get();
        }
        return jpeg.read(file);
    }

    /** ImageIO's readers throw all kinds on bad input. */
    private static IOException explained(Throwable thrown) {
        String fault = thrown instanceof IOException ? thrown.getMessage() : null;
        if (thrown instanceof OutOfMemoryError || thrown.getCause() instanceof OutOfMemoryError) {
            fault = "its pixels do not fit in memory, which -Xmx limits";
        } else if (thrown instanceof EOFException || thrown.getCause() instanceof EOFException) {
            fault = "it is cut short";
        }
        return new IOException(fault == null ? "it is damaged" : fault, thrown);
    }
}
