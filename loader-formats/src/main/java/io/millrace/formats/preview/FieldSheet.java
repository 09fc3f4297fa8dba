package io.millrace.formats.preview;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.Tensor;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Some images, each beside what a field makes of it at several draws. */
final class FieldSheet {
    private static final int IMAGES = 12;
    private static final int DRAWS = 4;

    private final Tensor tensor;
    private final double[] blacks = new double[Picture.MAX_CHANNELS];
    private final double[] whites = new double[Picture.MAX_CHANNELS];

    private FieldSheet(Tensor tensor) {
        this.tensor = tensor;
        boolean levels = tensor.type() == ElementType.UINT8;
        Arrays.fill(blacks, levels ? 0 : Double.POSITIVE_INFINITY);
        Arrays.fill(whites, levels ? 255 : Double.NEGATIVE_INFINITY);
    }

    static void add(Html html, Dataset data, String name, Field field, Labels labels) throws IOException {
        List<String> columns = field.columns();
        if (columns.size() != 1
                || !Picture.suits(data.schema().column(data.schema().indexOf(columns.get(0), data.name())))) {
            throw new IllegalArgumentException(
                    "field \"" + name + "\" cannot be previewed, since it is not made of one column of images");
        }
        LongStream.Builder first = LongStream.builder();
        for (Cursor cursor = data.cursor(data.shuffle(), 0); cursor.next() && cursor.position() < IMAGES; ) {
            first.add(cursor.id());
        }
        // A record that comes again gets other random numbers.
        long[] ids = first.build()
                .flatMap(id -> LongStream.range(0, DRAWS).map(draw -> id))
                .toArray();
        try (Loader loader = Loader.builder(data).threads(1).field(name, field).build()) {
            FieldSheet sheet = new FieldSheet(loader.batch(ids).tensor(name));
            html.section(
                    "Field " + Html.shortened(name),
                    "Each image as it is stored, and then " + DRAWS + " times as the field makes it."
                            + (sheet.tensor.type() == ElementType.UINT8
                                    ? ""
                                    : " Each channel is stretched from black to white."));
            sheet.addRows(html, data, new ContactSheet(data, data.schema().column(columns.get(0)), labels), ids);
        }
    }

    private void addRows(Html html, Dataset data, ContactSheet originals, long[] ids) throws IOException {
        List<Picture> made =
                IntStream.range(0, ids.length).mapToObj(this::picture).toList();
        if (tensor.type() != ElementType.UINT8) {
            made.forEach(picture -> picture.widen(blacks, whites));
        }
        html.add("<div class=draws>");
        for (int record = 0; record < ids.length; record += DRAWS) {
            html.add("\n<div>");
            originals.addFigure(html, data.record(ids[record]));
            for (Picture picture : made.subList(record, record + DRAWS)) {
                html.add("<figure>");
                picture.addTo(html, ids[record], blacks, whites);
                html.add("<figcaption>{}</figcaption></figure>", picture.size());
            }
            html.add("</div>");
        }
        html.add("</div></section>");
    }

    private Picture picture(int record) {
        // A tensor of more than one axis may have padded its records.
        int[] shape = tensor.rank() == 1
                ? tensor.shape(record, 0)
                : IntStream.range(1, tensor.rank()).map(tensor::size).toArray();
        if (shape.length < 2 || shape.length > 3) {
            throw new IllegalArgumentException(
                    "field \"" + tensor.name() + "\" cannot be previewed, since it makes no images");
        }
        int start = tensor.offset(record);
        return new Picture(shape, index -> tensor.getNumber(start + index).doubleValue());
    }
}
