package io.millrace.images;

import io.millrace.ImageImporter;
import io.millrace.images.codec.Codec;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.ImageCodec;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the headers of a column's files tell. A file that is bad counts as one pixel, and has no say in the shape. */
final class Survey implements FileColumn.Outcomes<ImageCodec.Header> {
    private final ImageSettings settings;
    private final BadImages bad;
    private final int[] heights;
    private final int[] widths;
    private final byte[] orientations;
    private int height = ImageSettings.FOUND;
    private int width = ImageSettings.FOUND;
    private boolean anyColour;
    private boolean anyOpaque;
    private boolean resizes;

    private Survey(int size, ImageSettings settings, BadImages bad) {
        this.settings = settings;
        this.bad = bad;
        heights = new int[size];
        widths = new int[size];
        orientations = new byte[size];
    }

    /** It leaves the pixels to be checked later if they will all be decoded anyway. */
    static Survey of(FileColumn files, ImageSettings settings, BadImages bad) throws IOException {
        Codec codec = new Codec();
        Survey survey = new Survey(files.size(), settings, bad);
        boolean checks = settings.checksPixels() && !settings.recodes();
        files.pass(
                checks ? "Checking" : "Measuring",
                id -> 0,
                (id, file) -> checks ? codec.check(file) : codec.header(file),
                survey);
        return survey;
    }

    @Override
    public void accept(int id, ImageCodec.Header header) {
        heights[id] = header.height();
        widths[id] = header.width();
        orientations[id] = (byte) header.orientation();
        int newHeight = settings.heightFor(header.height(), header.width());
        int newWidth = settings.widthFor(header.height(), header.width());
        boolean agrees = height == ImageSettings.FOUND || (height == newHeight && width == newWidth);
        height = agrees ? newHeight : Column.VARIABLE;
        width = agrees ? newWidth : Column.VARIABLE;
        resizes |= newHeight != header.height() || newWidth != header.width();
        anyColour |= header.channels() >= 3;
        anyOpaque |= header.channels() % 2 != 0;
    }

    @Override
    public void refuse(int id, DataException fault) throws DataException {
        heights[id] = 1;
        widths[id] = 1;
        bad.add(id, fault);
    }

    boolean isBad(int id) {
        return orientations[id] == 0;
    }

    int height(int id) {
        return heights[id];
    }

    int width(int id) {
        return widths[id];
    }

    int orientation(int id) {
        return orientations[id];
    }

    /** Tells whether the settings change the size of any image. */
    boolean resizes() {
        return resizes;
    }

    /** Returns the column for the images. Unless the settings say, it has colour if any has it, and alpha if all do. */
    Column column(Column files) {
        boolean none = height == ImageSettings.FOUND;
        int channels = none ? 3 : (anyColour ? 3 : 1) + (anyOpaque ? 0 : 1);
        Map<String, Attribute> attributes = new LinkedHashMap<>(files.attributes());
        attributes.remove(ImageImporter.MEDIA);
        Column pixels = Column.of(
                        files.name(),
                        ElementType.UINT8,
                        or(settings.height(), none ? Column.VARIABLE : height),
                        or(settings.width(), none ? Column.VARIABLE : width),
                        or(settings.channels(), files.isEncoded() ? files.size(2) : channels))
                .withAttributes(attributes);
        return settings.store() == ImageSettings.Store.RAW ? pixels : pixels.encoded();
    }

    private static int or(int asked, int found) {
        return asked == ImageSettings.FOUND ? found : asked;
    }
}
