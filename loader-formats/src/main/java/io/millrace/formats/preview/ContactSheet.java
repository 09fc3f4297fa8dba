package io.millrace.formats.preview;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.util.Objects;

/** The images that the first epoch starts with, each with its label and id. */
final class ContactSheet {
    private static final int IMAGES = 36;

    private ContactSheet() {}

    static void add(Html html, Dataset data, Column column, Labels labels) throws IOException {
        Statistics statistics = data.statistics(column.name());
        double max = Objects.requireNonNullElse(statistics.max(), 0).doubleValue();
        boolean plain = column.type() == ElementType.UINT8 && max > 127; // Masks and class maps need stretching.
        double black =
                plain ? 0 : Objects.requireNonNullElse(statistics.min(), 0).doubleValue();
        double white = plain ? 255 : max;
        html.section(
                Html.shortened(column.name()),
                "The first " + Math.min(IMAGES, data.size()) + " records of epoch 0. Black is " + Html.number(black)
                        + " and white is " + Html.number(white) + ".");
        html.add("<div class=sheet>");
        for (Cursor cursor = data.cursor(data.shuffle(), 0); cursor.next() && cursor.position() < IMAGES; ) {
            Picture picture = new Picture(cursor.value(column.name()), black, white);
            html.add("\n<figure class=c{}><img class={}", labels.colour(cursor), picture.isSmall() ? "sharp" : "smooth")
                    .add(" alt='Record {}' src='{}'>", cursor.id(), picture.address())
                    .add("<figcaption><b>{}</b> #{}</figcaption></figure>", labels.text(cursor), cursor.id());
        }
        html.add("</div></section>");
    }
}
