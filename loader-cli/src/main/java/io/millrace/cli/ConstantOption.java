package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.schema.Column;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One {@code --constant}: what the datasets of a mix get for a column that only others have. */
record ConstantOption(String column, double value, @Nullable String lengthOf) {
    private static final Pattern SYNTAX = Pattern.compile("(.+?)=(-?\\d+(?:\\.\\d+)?)(?:,(.+))?");

    static ConstantOption parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "--constant takes COLUMN=NUMBER, and for a sequence its length's column, as in mask=1,tokens; not "
                            + text);
        }
        return new ConstantOption(parts.group(1), Double.parseDouble(parts.group(2)), parts.group(3));
    }

    List<Dataset> addTo(List<Dataset> datasets) {
        Column model = datasets.stream()
                .filter(data -> data.schema().has(column))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "--constant: no path has a column \"" + column + "\" to take the type from"))
                .schema()
                .column(column);
        return datasets.stream()
                .map(data -> data.schema().has(column) ? data : add(model, data))
                .toList();
    }

    private Dataset add(Column model, Dataset data) {
        return lengthOf == null ? data.withConstant(model, value) : data.withConstant(model, value, lengthOf);
    }
}
