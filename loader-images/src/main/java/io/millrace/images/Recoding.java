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
import io.millrace.source.Pixels;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Makes a column's images anew, in a temporary file. A bad image becomes a black one, so that records keep their ids. */
final class Recoding implements FileColumn.Outcomes<ColumnValues> {
    // The decoder's samples, and two copies of the pixels.
    private static final int WORKING_BYTES_PER_PIXEL = 16;

    private final Codec codec = new Codec();
    private final Survey survey;
    private final ImageSettings settings;
    private final Column column;
    private final BadImages bad;
    private final DatasetWriter writer;

    private Recoding(Survey survey, ImageSettings settings, BadImages bad, DatasetWriter writer) {
        this.survey = survey;
        this.settings = settings;
        this.bad = bad;
        this.writer = writer;
        column = writer.schema().column(0);
    }

    static Dataset of(FileColumn files, Survey survey, ImageSettings settings, BadImages bad, ReadOptions options)
            throws IOException {
        Column column = survey.column(files.column());
        String name = files.source().name();
        if (settings.store() == ImageSettings.Store.JPEG && column.size(2) % 2 == 0) {
            throw new DataException(
                            "the images of " + name + " have alpha, which JPEG cannot store; drop it with the setting"
                                    + " channels, such as 3, or keep them as they are")
                    .proposing(Remedy.GIVE_SETTING);
        }
        try {
            return Format.imported(Path.of(name), files.schemaOf(column), options, writer -> {
                Recoding recoding = new Recoding(survey, settings, bad, writer);
                files.pass("Importing", recoding::workingBytes, recoding::recode, recoding);
            });
        } catch (OutOfMemoryError e) {
            throw new DataException(
                    name + ": its images are too large for the heap; shrink them with the setting size, or raise -Xmx",
                    e);
        }
    }

    @Override
    public void accept(int id, ColumnValues image) throws IOException {
        writer.append(new RecordBlock(1).put(column.name(), image));
    }

    @Override
    public void refuse(int id, DataException fault) throws IOException {
        bad.add(id, fault);
        accept(id, raw(new Pixels().reshape(Math.max(column.size(1), 1), Math.max(column.size(0), 1), column.size(2))));
    }

    private long workingBytes(int id) {
        int height = survey.height(id);
        int width = survey.width(id);
        long resized = (long) settings.widthFor(height, width) * Math.max(height, settings.heightFor(height, width));
        return ((long) height * width + resized) * WORKING_BYTES_PER_PIXEL;
    }

    private ColumnValues recode(int id, DirectBuffer file) throws IOException {
        if (survey.isBad(id)) {
            throw new IOException("it has been found bad before");
        }
        int height = survey.height(id);
        int width = survey.width(id);
        Cut cut = new Cut()
                .reset(width, height)
                .resize(settings.widthFor(height, width), settings.heightFor(height, width), true);
        if (settings.store() == ImageSettings.Store.ORIGINAL && !cut.resizes()) {
            codec.check(file);
            byte[] copy = new byte[file.capacity()];
            file.getBytes(0, copy);
            return encoded(copy);
        }
        Pixels pixels = new Pixels();
        codec.decode(file, survey.orientation(id), cut, column.size(2), pixels);
        return switch (settings.store()) {
            case RAW -> raw(pixels);
            case JPEG -> encoded(codec.encodeJpeg(pixels, settings.quality()));
            case ORIGINAL ->
                encoded(
                        Codec.isJpeg(file) && column.size(2) % 2 != 0
                                ? codec.encodeJpeg(pixels, settings.quality())
                                : codec.encode(pixels));
        };
    }

    private ColumnValues raw(Pixels pixels) {
        byte[] bytes = new byte[pixels.height() * pixels.width() * pixels.channels()];
        pixels.writeTo(new UnsafeBuffer(bytes), 0);
        int[] axes = {pixels.height(), pixels.width()};
        return ColumnValues.of(bytes)
                .withSizes(IntStream.range(0, axes.length)
                        .filter(axis -> column.size(axis) == Column.VARIABLE)
                        .map(axis -> axes[axis])
                        .toArray());
    }

    private static ColumnValues encoded(byte[] file) {
        return ColumnValues.ofEncoded(List.of(ByteBuffer.wrap(file)));
    }
}
