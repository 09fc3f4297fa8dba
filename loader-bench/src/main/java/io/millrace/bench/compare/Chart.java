package io.millrace.bench.compare;

import java.util.List;
import java.util.Locale;

/** Draws, for each workload, bars for the fastest peer, Millrace and the native limit, as SVG. */
final class Chart {
    private static final List<String> NAMES = List.of("Fastest peer", "Millrace", "C, order given");
    private static final List<String> COLOURS = List.of("#9aa5b1", "#1f6feb", "#d5dbe1");
    private static final int LEFT = 210;
    private static final int BAR_WIDTH = 440;
    private static final int BAR_PITCH = 22;
    private static final int TOP = 44;

    private final StringBuilder bars = new StringBuilder();
    private int bottom = TOP;

    /** Takes the three rates, in millions of records per second. Each workload has its own scale. */
    void add(String workload, double peer, double millrace, double limit) {
        double[] rates = {peer, millrace, limit};
        double scale = BAR_WIDTH / Math.max(peer, Math.max(millrace, limit));
        append("<text x='16' y='%d' font-weight='bold'>%s</text>", bottom + BAR_PITCH + 14, workload);
        for (int i = 0; i < rates.length; i++, bottom += BAR_PITCH) {
            append("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, bottom + 14, NAMES.get(i));
            append(
                    "<rect x='%d' y='%d' width='%.1f' height='18' fill='%s'/>",
                    LEFT, bottom, rates[i] * scale, COLOURS.get(i));
            append(
                    "<text x='%.1f' y='%d'>%s</text>",
                    LEFT + rates[i] * scale + 6, bottom + 14, Report.number(rates[i]));
        }
        bottom += BAR_PITCH;
    }

    String svg() {
        return "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='" + bottom
                + "' font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n"
                + "<text x='16' y='26' font-size='15'>Million records per second, shuffled, on two threads</text>\n"
                + bars + "</svg>\n";
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void append(String format, Object... arguments) {
        bars.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
