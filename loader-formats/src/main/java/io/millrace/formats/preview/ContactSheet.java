package io.millrace.formats.preview;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;

/** The images that the first epoch starts with, each with its label and id. */
final class ContactSheet {
    private static final int IMAGES = 36;

    private final String column;
    private final Labels labels;
    private final double[] blacks = new double[Picture.MAX_CHANNELS];
    private final double[] whites = new double[Picture.MAX_CHANNELS];

    ContactSheet(Dataset data, Column column, Labels labels) throws IOException {
        this.column = column.name();
        this.labels = labels;
        Statistics statistics = Measured.records(data, column).statistics(column.name());
        double max = Objects.requireNonNullElse(statistics.max(), 0).doubleValue();
        boolean plain = column.type() == ElementType.UINT8 && max > 127; // Masks and class maps need stretching.
        Arrays.fill(
                blacks,
                plain ? 0 : Objects.requireNonNullElse(statistics.min(), 0).doubleValue());
        Arrays.fill(whites, plain ? 255 : max);
    }

    void add(Html html, Dataset data) throws IOException {
        html.section(
                Html.shortened(column),
                "The first " + Math.min(IMAGES, data.size()) + " records of epoch 0. Black is " + Html.number(blacks[0])
                        + " and white is " + Html.number(whites[0]) + ".");
        html.add("<div class=sheet>");
        for (Cursor cursor = data.cursor(data.shuffle(), 0); cursor.next() && cursor.position() < IMAGES; ) {
            addFigure(html, cursor);
        }
        html.add("</div></section>");
    }

    void addFigure(Html html, Cursor record) throws IOException {
        html.add("\n<figure class=c{}>", labels.colour(record));
        new Picture(record.value(column)).addTo(html, record.id(), blacks, whites);
        html.add("<figcaption><b>{}</b> #{}</figcaption></figure>", labels.text(record), record.id());
    }
}
