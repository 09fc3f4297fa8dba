package io.millrace.images;

import io.millrace.ColumnValues;
import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.RecordBlock;
import io.millrace.images.codec.Codec;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import io.millrace.source.Cut;
import io.millrace.source.ImageCodec.Header;
import io.millrace.source.Pixels;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Makes a column's images anew, in a temporary file. A bad image becomes a black one, so that records keep their ids. */
record Recoding(FileColumn files, Survey survey, ImageSettings settings, Column column) {
    private static final Codec CODEC = new Codec();
    // The decoder's samples, and two copies of the pixels.
    private static final int WORKING_BYTES_PER_PIXEL = 16;

    Dataset run(ReadOptions options) throws IOException {
        String name = files.source().name();
        if (settings.store() == ImageSettings.Store.JPEG && hasAlpha()) {
            throw new DataException("the images of " + name + " have alpha, which JPEG cannot store; drop it with the"
                            + " setting channels, such as 3, or keep them as they are")
                    .proposing(Remedy.GIVE_SETTING);
        }
        try {
            return Format.imported(Path.of(name), files.schemaOf(column), options, this::writeTo);
        } catch (OutOfMemoryError e) {
            throw new DataException(
                    name + ": its images are too large for the heap; shrink them with the setting size, or raise -Xmx",
                    e);
        }
    }

    private void writeTo(DatasetWriter writer) throws IOException {
        files.pass(
                "Importing",
                this::workingBytes,
                this::recode,
                (id, image) -> writer.append(new RecordBlock(1).put(column.name(), image == null ? black() : image)));
    }

    private long workingBytes(int id) {
        Header own = survey.header(id);
        long resized = (long) settings.widthFor(own) * Math.max(own.height(), settings.heightFor(own));
        return ((long) own.height() * own.width() + resized) * WORKING_BYTES_PER_PIXEL;
    }

    private ColumnValues recode(int id, DirectBuffer file) throws IOException {
        Header own = survey.header(id);
        Cut cut = new Cut()
                .reset(own.width(), own.height())
                .resize(settings.widthFor(own), settings.heightFor(own), true);
        if (settings.store().keepsFiles() && !cut.resizes()) {
            byte[] copy = new byte[file.capacity()];
            file.getBytes(0, copy);
            if (settings.store() == ImageSettings.Store.SEEKABLE) {
                return encoded(CODEC.seekable(copy));
            }
            CODEC.check(file);
            return encoded(copy);
        }
        Pixels pixels = new Pixels();
        CODEC.decode(file, own.orientation(), cut, column.size(2), pixels);
        if (settings.store() == ImageSettings.Store.RAW) {
            return raw(pixels);
        }
        boolean jpeg = settings.store() == ImageSettings.Store.JPEG || (Codec.isJpeg(file) && !hasAlpha());
        return encoded(jpeg ? CODEC.encodeJpeg(pixels, settings.quality()) : CODEC.encode(pixels));
    }

    private boolean hasAlpha() {
        return column.size(2) % 2 == 0;
    }

    private ColumnValues black() {
        return raw(new Pixels().reshape(Math.max(column.size(1), 1), Math.max(column.size(0), 1), column.size(2)));
    }

    private ColumnValues raw(Pixels pixels) {
        byte[] bytes = new byte[pixels.height() * pixels.width() * pixels.channels()];
        pixels.writeTo(new UnsafeBuffer(bytes), 0);
        return ColumnValues.of(bytes)
                .withSizes(IntStream.range(0, 2)
                        .filter(axis -> column.size(axis) == Column.VARIABLE)
                        .map(axis -> axis == 0 ? pixels.height() : pixels.width())
                        .toArray());
    }

    private static ColumnValues encoded(byte[] file) {
        return ColumnValues.ofEncoded(List.of(ByteBuffer.wrap(file)));
    }
}
