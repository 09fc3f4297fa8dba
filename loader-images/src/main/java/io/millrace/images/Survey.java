package io.millrace.images;

import io.millrace.ImageImporter;
import io.millrace.images.codec.Codec;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.source.ImageCodec.Header;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the headers of a column's files tell. A bad file counts as one pixel, and has no say in the column's shape. */
final class Survey {
    private static final Header BAD = new Header(1, 1, 1, 1);

    private final FileColumn files;
    private final ImageSettings settings;
    private final Header[] headers;
    // Records with equal headers share one.
    private final Map<Header, Header> distinct = new LinkedHashMap<>();

    /** It leaves the pixels to be checked later if they will all be decoded anyway. */
    Survey(FileColumn files, ImageSettings settings) throws IOException {
        this.files = files;
        this.settings = settings;
        headers = new Header[files.size()];
        Codec codec = new Codec();
        boolean checks = settings.checksPixels() && !settings.recodes();
        files.pass(
                checks ? "Checking" : "Measuring",
                id -> 0,
                (id, file) -> checks ? codec.check(file) : codec.header(file),
                (id, header) -> headers[id] = header == null ? BAD : distinct.computeIfAbsent(header, first -> first));
    }

    Header header(int id) {
        return headers[id];
    }

    /** Returns the column for the images: the shape that the settings ask for, or else the one that they all have. */
    Column column() throws DataException {
        Set<List<Integer>> sizes = new LinkedHashSet<>();
        for (Header header : distinct.keySet()) {
            int height = settings.heightFor(header);
            int width = settings.widthFor(header);
            if ((settings.height() > 0 && settings.height() != height)
                    || (settings.width() > 0 && settings.width() != width)) {
                throw new DataException(files.source().name() + " has an image of " + width + "x" + height
                                + ", but the dataset that it must be like has only " + settings.width() + "x"
                                + settings.height()
                                + "; to stretch the images to that, give it as the setting size")
                        .proposing(Remedy.GIVE_SETTING);
            }
            sizes.add(List.of(height, width));
        }
        List<Integer> shared = sizes.size() == 1 ? sizes.iterator().next() : List.of(Column.VARIABLE, Column.VARIABLE);
        Map<String, Attribute> attributes = new LinkedHashMap<>(files.column().attributes());
        attributes.remove(ImageImporter.MEDIA);
        Column pixels = Column.of(
                        files.column().name(),
                        ElementType.UINT8,
                        or(settings.height(), shared.get(0)),
                        or(settings.width(), shared.get(1)),
                        or(
                                settings.channels(),
                                files.column().isEncoded() ? files.column().size(2) : channels()))
                .withAttributes(attributes);
        return settings.store() == ImageSettings.Store.RAW ? pixels : pixels.encoded();
    }

    /** There is colour if any image has it, and alpha if all have it. */
    private int channels() {
        boolean colour = distinct.keySet().stream().anyMatch(header -> header.channels() >= 3);
        boolean alpha = distinct.keySet().stream().allMatch(header -> header.channels() % 2 == 0);
        return distinct.isEmpty() ? 3 : (colour ? 3 : 1) + (alpha ? 1 : 0);
    }

    private static int or(int asked, int found) {
        return asked == ImageSettings.FOUND ? found : asked;
    }
}
