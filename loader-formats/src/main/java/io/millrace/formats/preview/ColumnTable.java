package io.millrace.formats.preview;

import io.millrace.Dataset;
import io.millrace.Progress;
import io.millrace.schema.Column;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The schema, with each numeric column's statistics and histogram. */
final class ColumnTable {
    private ColumnTable() {}

    static void add(Html html, Dataset data, List<Column> columns, Progress progress) throws IOException {
        Map<String, Histogram> histograms = new LinkedHashMap<>();
        List<Column> numeric =
                columns.stream().filter(column -> column.type().isNumeric()).toList();
        for (Column column : numeric) {
            histograms.put(column.name(), new Histogram(data, column));
            progress.update("Measuring columns", histograms.size(), numeric.size());
        }
        Histogram.sample(histograms.values());
        int all = data.schema().columns().size();
        html.section(
                "Columns",
                (columns.size() < all ? "The first " + columns.size() + " of " + Html.count(all) + ". " : "")
                        + "Statistics cover every value"
                        + (columns.stream().anyMatch(Column::isEncoded)
                                ? ", but of encoded images at most " + Measured.IMAGES
                                : "")
                        + ". Histograms that the file does not store are of a sample.");
        html.add("<div class=scroll><table><tr><th>Name<th>Type<th class=n>Min<th class=n>Max<th class=n>Mean")
                .add("<th class=n>Deviation<th class=n>Missing<th class=n>Not finite<th>Histogram");
        for (Column column : columns) {
            html.add("\n<tr><td class=name>{}<td><code>{}</code>", Html.shortened(column.name()), column.signature());
            Histogram histogram = histograms.get(column.name());
            if (histogram != null) {
                addStatistics(html, column, histogram);
            } else {
                html.add("<td colspan=7>");
            }
        }
        html.add("</table></div></section>");
    }

    private static void addStatistics(Html html, Column column, Histogram histogram) {
        Statistics statistics = histogram.statistics();
        boolean any = statistics.count() > 0;
        double mean = statistics.mean();
        double deviation = Math.sqrt(Math.max(0, statistics.sumOfSquares() / statistics.count() - mean * mean));
        // Sums say nothing of a deviation that is tiny beside the mean, or of squares that overflow.
        boolean known = any && Double.isFinite(deviation) && deviation >= 1e-5 * Math.abs(mean);
        List<String> cells = List.of(
                Html.number(statistics.min()),
                Html.number(statistics.max()),
                any ? Html.number(mean) : "",
                known ? Html.number(deviation) : "",
                Html.count(statistics.missing()),
                Html.count(statistics.nonFinite() - statistics.missing()));
        cells.forEach(cell -> html.add("<td class=n>{}", cell));
        boolean classes = Long.valueOf(0).equals(statistics.min())
                && !Labels.classes(column).isEmpty()
                && Labels.classes(column).size() <= Labels.COLOURS
                && column.histogramBreaks().isEmpty();
        histogram.addTo(html.add("<td>"), classes);
    }
}
