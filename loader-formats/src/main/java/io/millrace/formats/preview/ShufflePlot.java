package io.millrace.formats.preview;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.Shuffle;
import io.millrace.schema.Column;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A dot for each of a few thousand positions of the first epoch, at the place in the file that it reads. */
final class ShufflePlot {
    private static final int DOTS = 3000;
    private static final int WIDTH = 1100;
    private static final int HEIGHT = 180;

    private ShufflePlot() {}

    static void add(Html html, Dataset data, Labels labels) throws IOException {
        Column label = labels.column();
        html.section(
                "Shuffle",
                describe(data.shuffle()) + ". Each dot is a record of epoch 0"
                        + (label == null ? "." : ", coloured by " + Html.shortened(label.name()) + ".")
                        + " An even spread is a thorough shuffle.");
        html.add("<div class=plot><span class=up>Place in the file →</span>")
                .add("<svg role=img aria-label='Shuffled order' viewBox='-4 -4 {} {}'>", WIDTH + 8, HEIGHT + 8);
        StringBuilder[] paths = dots(data, labels);
        for (int colour = 0; colour < paths.length; colour++) {
            html.add("\n<path class=c{} d='{}'/>", colour, paths[colour]);
        }
        html.add("</svg><span class=across>Position in the epoch →</span></div></section>");
    }

    private static String describe(Shuffle shuffle) {
        if (!shuffle.isEnabled()) {
            return "No shuffle";
        }
        return "Seed " + shuffle.seed() + ", window " + describe(shuffle.window())
                + shuffle.block().map(block -> ", block " + describe(block)).orElse("");
    }

    private static String describe(Extent extent) {
        int power = Math.min(3, Long.numberOfTrailingZeros(extent.amount()) / 10);
        return extent.unit() == Extent.Unit.BYTES && power > 0
                ? (extent.amount() >> (10 * power)) + " " + "KMG".charAt(power - 1) + "iB"
                : extent.toString();
    }

    /** Returns a path for each colour. Dots are spaced at random, since even steps could hide a pattern in the order. */
    private static StringBuilder[] dots(Dataset data, Labels labels) throws IOException {
        StringBuilder[] paths =
                Stream.generate(StringBuilder::new).limit(Labels.COLOURS).toArray(StringBuilder[]::new);
        Cursor cursor = data.cursor(data.shuffle(), 0);
        Random random = new Random(0);
        long size = data.size();
        long dots = Math.min(DOTS, size);
        long[] positions = LongStream.range(0, dots)
                .map(dot -> random.nextLong(dot * size / dots, (dot + 1) * size / dots))
                .toArray();
        for (int dot = 0; dot < dots; dot++) {
            if (labels.column() != null && dot % Scattered.GROUP == 0) {
                long[] group = Arrays.copyOfRange(positions, dot, Math.min(dot + Scattered.GROUP, positions.length));
                Scattered.locate(data, labels.column(), cursor, group);
            }
            cursor.moveTo(positions[dot]);
            paths[labels.colour(cursor)]
                    .append('M')
                    .append(Math.round((cursor.position() + 0.5) / size * WIDTH))
                    .append(' ')
                    .append(Math.round(HEIGHT - (cursor.id() + 0.5) / size * HEIGHT))
                    .append("h0");
        }
        return paths;
    }
}
