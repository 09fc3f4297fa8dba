package io.millrace.internal.mill;

import io.millrace.internal.kernel.Kernels;
import io.millrace.internal.kernel.PixelKernels;
import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import io.millrace.source.ImageCodec;
import io.millrace.source.ImageCodec.Header;
import io.millrace.source.Pixels;
import io.millrace.source.Spans;
import io.millrace.source.ValueLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.collections.IntArrayList;
import org.agrona.concurrent.UnsafeBuffer;

/** The values of an encoded column: image files, each with the sizes that are stored beside it. */
public final class ImageInput implements ColumnInput {
    /** Why another column refuses a file. */
    public static final String NOT_ENCODED = "cannot take an image file; make it an encoded() column";

    private final Column column;
    private final int index;
    private final List<DirectBuffer> files = new ArrayList<>();
    private final IntArrayList sizes = new IntArrayList();

    private ImageInput(Column column, int index) {
        this.column = column;
        this.index = index;
    }

    /** Takes a caller's files, or pixels, which it encodes without loss. */
    public static ImageInput of(Column column, int index, long firstRecord, int records, Given given) {
        ImageInput input = new ImageInput(column, index);
        if (!(given.content() instanceof Given.ImageFiles content)) {
            ColumnInput pixels = GivenColumn.of(column.decoded(), index, firstRecord, records, given);
            if (pixels.missingCount() > 0) {
                throw Refusals.of(firstRecord, column, "is encoded, so none of its values can be missing");
            }
            return input.addPixels(pixels, 0, records, firstRecord);
        }
        if (content.files().size() != records) {
            throw Refusals.of(
                    firstRecord, column, "was given " + content.files().size() + " images for " + records + " records");
        }
        for (ByteBuffer file : content.files()) {
            input.addFile(new UnsafeBuffer(file, file.position(), file.remaining()), firstRecord + input.files.size());
        }
        return input;
    }

    /** Takes checked entries of another dataset, which become records from 0 on. Files are taken as they are. */
    public static ImageInput of(Column column, StoredColumn stored, int from, int to, long firstRecord) {
        ImageInput input = new ImageInput(column, stored.index());
        Spans spans = stored.spans();
        if (!spans.column().isEncoded()) {
            return input.addPixels(stored, from, to, firstRecord);
        }
        for (int entry = from; entry < to; entry++) {
            input.add(
                    new UnsafeBuffer(spans.buffer(entry), spans.offset(entry), spans.byteLength(entry)),
                    spans.axis(entry, 0),
                    spans.axis(entry, 1),
                    spans.size(entry, ValueLayout.IMAGE_ORIENTATION));
        }
        return input;
    }

    /** Makes its first image the value of the record that is being written. */
    public void putIn(PendingRecord record) {
        copyValue(0, record.room(index, sizes.toIntArray(), (int) byteLength(0)), 0);
    }

    @Override
    public int index() {
        return index;
    }

    @Override
    public long byteLength(int record) {
        return files.get(record).capacity();
    }

    @Override
    public int size(int record, int which) {
        return sizes.getInt(record * ValueLayout.IMAGE_SIZES + which);
    }

    @Override
    public void copyValue(int record, UnsafeBuffer target, int offset) {
        target.putBytes(offset, files.get(record), 0, files.get(record).capacity());
    }

    private void addFile(DirectBuffer file, long record) {
        if (file.capacity() > Limits.RECORD_BYTES) {
            throw Refusals.of(record, column, Refusals.TOO_LARGE);
        }
        Header header;
        try {
            header = ImageCodec.installed().header(file);
        } catch (IOException e) {
            throw Refusals.of(record, column, "cannot take the file, since " + e.getMessage());
        }
        if (!fits(0, header.height()) || !fits(1, header.width())) {
            throw Refusals.of(record, column, "cannot take an image of " + header.width() + "x" + header.height());
        }
        add(file, header.height(), header.width(), header.orientation());
    }

    private ImageInput addPixels(ColumnInput given, int from, int to, long firstRecord) {
        Pixels pixels = new Pixels();
        for (int record = from; record < to; record++) {
            int which = 0;
            int height = column.size(0) == Column.VARIABLE ? given.size(record, which++) : column.size(0);
            int width = column.size(1) == Column.VARIABLE ? given.size(record, which) : column.size(1);
            if (height == 0 || width == 0) {
                throw Refusals.of(firstRecord + record - from, column, "is encoded, so an image needs a pixel");
            }
            byte[] bytes = new byte[height * width * column.size(2) + Kernels.SLACK];
            given.copyValue(record, new UnsafeBuffer(bytes), 0);
            pixels.reshape(width, height, column.size(2));
            PixelKernels.BEST.pack(bytes, 0, column.size(2), pixels.packed(), 0, height * width, 1);
            add(new UnsafeBuffer(ImageCodec.installed().encode(pixels)), height, width, 1);
        }
        return this;
    }

    private void add(DirectBuffer file, int height, int width, int orientation) {
        files.add(file);
        sizes.addInt(height);
        sizes.addInt(width);
        sizes.addInt(orientation);
        sizes.addInt(file.capacity());
    }

    private boolean fits(int axis, int size) {
        return column.size(axis) == Column.VARIABLE || column.size(axis) == size;
    }
}
