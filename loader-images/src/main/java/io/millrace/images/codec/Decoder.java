package io.millrace.images.codec;

import io.millrace.source.Cut;
import io.millrace.source.ImageCodec;
import io.millrace.source.Pixels;
import java.io.EOFException;
import java.io.IOException;
import java.util.function.Supplier;
import org.agrona.DirectBuffer;

/**
 * Makes a cut of an image file: it works out which stored pixels the cut draws on, decodes only those, turns them
 * upright and resizes them. For one thread, whose buffers it keeps.
 */
final class Decoder {
    private static final long MAX_PIXELS = 250_000_000;

    /** After a reduction, the resampler must have this much shrinking left, which hides the decoder's cruder filter. */
    private static final int LEAST_SHRINKING = 2;

    private final JpegStream jpeg;
    private final Taps columns = new Taps();
    private final Taps rows = new Taps();
    private final Resampler resampler = new Resampler();
    private final Pixels stored = new Pixels();
    private final Pixels upright = new Pixels();

    Decoder(Supplier<JpegDecoder> jpegs) {
        jpeg = new JpegStream(jpegs);
    }

    /** Reads a file's header. If {@code checked}, it reads through the pixels too. */
    ImageCodec.Header header(DirectBuffer file, boolean checked) throws IOException {
        try {
            StoredImage image = open(file);
            if (checked) {
                int reduction = image.maxReduction();
                int lastRow = StoredImage.reduced(image.height(), reduction) - 1;
                image.decode(reduction, 0, lastRow, stored.reshape(1, 1, Pixels.MAX_CHANNELS));
            }
            Orientation turn = image.hasMetadata() ? OrientationTag.of(file) : Orientation.UPRIGHT;
            return new ImageCodec.Header(turn.height(image), turn.width(image), image.channels(), turn.tag());
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw explained(e);
        }
    }

    void decode(DirectBuffer file, Orientation turn, Cut cut, int channels, Pixels target) throws IOException {
        try {
            StoredImage image = open(file);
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

    void resize(Pixels box, Cut cut, Pixels target) {
        columns.planWithinBox(cut.x());
        rows.planWithinBox(cut.y());
        resampler.resize(box, columns.from(), rows.from(), columns, rows, target);
    }

    private void decode(StoredImage image, Orientation turn, Cut cut, int channels, Pixels target) throws IOException {
        int reduction = cut.isExact() ? 1 : reduction(cut, image.maxReduction());
        columns.plan(cut.x(), reduction, turn.reversesColumns());
        rows.plan(cut.y(), reduction, turn.reversesRows());
        Pixels drawnOn = cut.resizes() ? upright : target;
        Pixels region = turn == Orientation.UPRIGHT ? drawnOn : stored;
        Taps across = turn.transposes() ? rows : columns;
        Taps down = turn.transposes() ? columns : rows;
        region.reshape(across.extent(), down.extent(), channels);
        image.decode(reduction, across.storedFrom(), down.storedFrom(), region);
        Colours.fromRgba(region);
        if (turn != Orientation.UPRIGHT) {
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

    private StoredImage open(DirectBuffer file) throws IOException {
        StoredImage image = JpegStream.recognizes(file) ? jpeg.read(file) : ImageIoFile.read(file);
        long pixels = (long) image.width() * image.height();
        if (Math.min(image.width(), image.height()) < 1 || pixels > MAX_PIXELS) {
            throw overstated(image, "but an image may have from 1 to " + MAX_PIXELS);
        }
        if (pixels / image.maxPixelsPerByte() > file.capacity()) {
            throw overstated(image, "more than its " + file.capacity() + " bytes can hold");
        }
        return image;
    }

    private static IOException overstated(StoredImage image, String fault) {
        return new IOException("it claims " + image.width() + "x" + image.height() + " pixels, " + fault);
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
