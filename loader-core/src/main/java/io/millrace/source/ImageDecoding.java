package io.millrace.source;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import java.io.IOException;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Shows an {@linkplain Column#isEncoded encoded} column as its pixels: it locates the image files, and decodes them into
 * room of the spans that were asked for. {@link Spans} do this by themselves. For one thread.
 */
public final class ImageDecoding {
    private final Spans files;
    private final UnsafeBuffer file = new UnsafeBuffer();
    private final Cut whole = new Cut();
    private final Pixels pixels = new Pixels();

    /** Takes an encoded column. */
    public ImageDecoding(Column column) {
        files = Spans.ofFiles(column);
    }

    /** Implements {@link Source#locate} for spans of pixels, from a source that has the column encoded. */
    public void locate(Source source, int column, Spans spans, int from, int to) throws IOException {
        files.loadSlice(source, column, spans.ids(), from, to, spans.wantsBytes());
        for (int entry = from; entry < to; entry++) {
            for (int axis = 0, which = 0; axis < 2; axis++) {
                if (files.column().size(axis) == Column.VARIABLE) {
                    spans.setSize(entry, which++, files.axis(entry, axis));
                }
            }
            if (spans.wantsBytes()) {
                whole.reset(files.axis(entry, 1), files.axis(entry, 0));
                decode(files, entry, source.name(), spans.id(entry), whole, file, pixels);
                int offset = spans.allocate(entry).position();
                pixels.writeTo((MutableDirectBuffer) spans.buffer(entry), offset);
            } else {
                spans.place(entry, 0);
            }
        }
        files.confirm();
    }

    /** Decodes a cut of an entry of some {@linkplain Spans#ofFiles files}, which it shows through {@code view}. */
    public static void decode(Spans files, int entry, String source, long id, Cut cut, UnsafeBuffer view, Pixels target)
            throws DataException {
        view.wrap(files.buffer(entry), files.offset(entry), files.byteLength(entry));
        try {
            int orientation = files.size(entry, ValueLayout.IMAGE_ORIENTATION);
            ImageCodec.installed().decode(view, orientation, cut, files.column().size(2), target);
        } catch (IOException e) {
            throw new DataException(
                    source + ": column \"" + files.column().name() + "\" of record " + id + " cannot be decoded: "
                            + e.getMessage() + "; replace the image, or leave the record out",
                    e);
        }
    }

    /** Returns the files of the entries that were located last. */
    Spans files() {
        return files;
    }
}
