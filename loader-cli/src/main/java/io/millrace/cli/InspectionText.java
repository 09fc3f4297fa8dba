package io.millrace.cli;

import static io.millrace.cli.TextTable.count;

import io.millrace.Dataset;
import io.millrace.formats.adios.BpFile;
import io.millrace.formats.adios.BpStatistics;
import io.millrace.formats.adios.BpVariable;
import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What {@code inspect} prints for people. */
record InspectionText(Inspection found, Terminal terminal) {
    void print(boolean eachChunk) throws IOException {
        Dataset data = found.data();
        terminal.print(data.name() + ": " + count(data.size(), "record") + ", "
                + count(data.schema().columns().size(), "column") + ", "
                + count(data.chunks().size(), "chunk"));
        columns().print(terminal);
        if (found.bp().isPresent()) {
            variables(found.bp().get()).print(terminal);
        }
        attributes(data.schema()).print(terminal);
        if (eachChunk) {
            chunks().print(terminal);
        }
    }

    private TextTable columns() {
        TextTable table = new TextTable("column", "type", "min", "max", "mean", "missing", "not finite");
        for (Column column : found.data().schema().columns()) {
            Statistics statistics = found.statistics(column);
            long others = statistics.nonFinite() - statistics.missing();
            table.add(
                    column.name(),
                    column.signature() + (column.isEncoded() ? " encoded" : ""),
                    statistics.min(),
                    statistics.max(),
                    statistics.count() == 0 ? null : statistics.mean(),
                    statistics.missing() == 0 ? null : statistics.missing(),
                    others == 0 ? null : others);
        }
        return table;
    }

    private static TextTable variables(BpFile file) throws IOException {
        TextTable table = new TextTable("variable", "type", "kind", "steps", "min", "max", "no column, since it");
        Map<String, String> leftOut = file.leftOut();
        for (BpVariable variable : file.variables()) {
            Optional<BpStatistics> statistics = variable.statistics();
            long[] shape = variable.shape(0);
            table.add(
                    variable.name(),
                    variable.type()
                            + (shape.length == 0 ? "" : Arrays.toString(shape).replace(" ", "")),
                    variable.kind().name().toLowerCase(Locale.ROOT),
                    variable.stepCount(),
                    statistics.map(BpStatistics::min).orElse(null),
                    statistics.map(BpStatistics::max).orElse(null),
                    leftOut.get(variable.name()));
        }
        return table;
    }

    private static TextTable attributes(Schema schema) {
        TextTable table = new TextTable("attribute", "of column", "value");
        schema.attributes().forEach((name, attribute) -> table.add(name, null, attribute.value()));
        for (Column column : schema.columns()) {
            column.attributes().forEach((name, attribute) -> table.add(name, column.name(), attribute.value()));
        }
        return table;
    }

    private TextTable chunks() throws IOException {
        TextTable table = new TextTable("chunk", "records", "column", "min", "max");
        for (Dataset.Chunk chunk : found.data().chunks()) {
            String records = chunk.firstRecord() + ":" + (chunk.firstRecord() + chunk.records());
            Map<String, Statistics> stored = found.statistics(chunk);
            if (stored.isEmpty()) {
                table.add(chunk.index(), records, null, null, null);
            }
            stored.forEach((name, each) -> table.add(chunk.index(), records, name, each.min(), each.max()));
        }
        return table;
    }
}
