package io.millrace.formats.preview;

import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Progress;
import io.millrace.WriteOptions;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.source.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * One self-contained HTML page that shows a dataset: its columns with statistics and histograms, a contact sheet of its
 * images, its first records, and how its {@linkplain Dataset#shuffle() shuffle} spreads an epoch over the file.
 *
 * <pre>{@code
 * Preview.of(data.withShuffle(Shuffle.seed(42))).writeTo(Path.of("train.html"));
 * }</pre>
 *
 * It reads a few thousand records at most. A column of numbers whose statistics are not stored also takes a pass.
 */
public final class Preview {
    private static final int MAX_COLUMNS = 256;
    private static final int MAX_SHEETS = 4;
    private static final int MAX_ATTRIBUTES = 256;

    private final Dataset data;
    private final List<Column> columns;
    private final Map<String, Field> fields;

    private Preview(Dataset data, Map<String, Field> fields) {
        this.fields = fields;
        this.data = data;
        columns = data.schema().columns().stream().limit(MAX_COLUMNS).toList();
    }

    public static Preview of(Dataset data) {
        return new Preview(data, Map.of());
    }

    /** Also shows what a field makes of some images, beside the images themselves. */
    public Preview withField(String name, Field field) {
        Map<String, Field> more = new LinkedHashMap<>(fields);
        more.put(name, field);
        return new Preview(data, more);
    }

    /** Returns the page. */
    public String html() throws IOException {
        return html(Progress.NONE);
    }

    /** Writes the page to a file that must not exist. */
    public void writeTo(Path path) throws IOException {
        writeTo(path, WriteOptions.defaults());
    }

    public void writeTo(Path path, WriteOptions options) throws IOException {
        byte[] page = html(options.progress()).getBytes(StandardCharsets.UTF_8);
        try (AtomicFile file = AtomicFile.create(path, options.replace())) {
            file.write(page);
            file.commit();
        }
    }

    private String html(Progress progress) throws IOException {
        Html html = new Html();
        Labels labels = Labels.of(data.schema());
        List<Column> images =
                columns.stream().filter(Picture::suits).limit(MAX_SHEETS).toList();
        try {
            addHead(html);
            ColumnTable.add(html, data, columns, progress);
            if (data.size() > 0) {
                for (Map.Entry<String, Field> field : fields.entrySet()) {
                    FieldSheet.add(html, data, field.getKey(), field.getValue(), labels);
                }
                for (Column column : images) {
                    new ContactSheet(data, column, labels).add(html, data);
                }
                ShufflePlot.add(html, data, labels);
                RecordTable.add(
                        html,
                        data,
                        columns.stream()
                                .filter(column -> !images.contains(column))
                                .toList());
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        addAttributes(html);
        return html.add("\n</main></body></html>\n").toString();
    }

    private void addHead(Html html) throws IOException {
        html.add("""
                <!DOCTYPE html>
                <html lang=en><head><meta charset=utf-8>
                <meta http-equiv=Content-Security-Policy
                      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
                <meta name=viewport content="width=device-width, initial-scale=1">
                <title>{}</title><style>
                """, data.name());
        try (InputStream style = Objects.requireNonNull(Preview.class.getResourceAsStream("preview.css"))) {
            html.add(new String(style.readAllBytes(), StandardCharsets.UTF_8));
        }
        html.add("</style></head><body><main>\n<header><div><p class=brand>Millrace preview</p>")
                .add("<h1>{}</h1></div><dl>", Html.shortened(data.name()));
        String fact = "<div><dt>{}</dt><dd>{}</dd></div>";
        html.add(fact, "Records", Html.count(data.size()))
                .add(fact, "Columns", Html.count(data.schema().columns().size()))
                .add(fact, "Chunks", Html.count(data.chunks().size()))
                .add("</dl></header>");
    }

    private void addAttributes(Html html) {
        List<List<String>> rows = Stream.concat(
                        rows("", data.schema().attributes()),
                        columns.stream().flatMap(column -> rows(column.name(), column.attributes())))
                .limit(MAX_ATTRIBUTES)
                .toList();
        if (!rows.isEmpty()) {
            html.section("Attributes", rows.size() < MAX_ATTRIBUTES ? "" : "The first " + MAX_ATTRIBUTES + ".");
            html.add("<div class=scroll><table><tr><th>Name<th>Of column<th>Value");
            rows.forEach(row -> html.add("\n<tr><td class=name>{}<td>{}<td class=wrap>{}", row.toArray()));
            html.add("</table></div></section>");
        }
    }

    private static Stream<List<String>> rows(String owner, Map<String, Attribute> attributes) {
        return attributes.entrySet().stream()
                .map(entry -> List.of(
                        entry.getKey(),
                        owner,
                        Html.shortened(entry.getValue().value().toString())));
    }
}
