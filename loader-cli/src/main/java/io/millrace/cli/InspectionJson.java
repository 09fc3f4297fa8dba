package io.millrace.cli;

import static io.millrace.cli.JsonLines.object;

import io.millrace.Dataset;
import io.millrace.formats.adios.BpFile;
import io.millrace.formats.adios.BpStatistics;
import io.millrace.formats.adios.BpVariable;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code inspect --json} prints. Scripts rely on these keys. */
record InspectionJson(Inspection found) {
    Object describe(boolean chunkStatistics) throws IOException {
        Dataset data = found.data();
        Map<String, @Nullable Object> all = object(
                "records", data.size(),
                "attributes", values(data.schema().attributes()),
                "columns", data.schema().columns().stream().map(this::column).toList(),
                "chunks", chunks(chunkStatistics));
        BpFile file = found.bp().orElse(null);
        if (file != null) {
            Map<String, @Nullable Object> attributes = object();
            file.attributes().forEach((name, attribute) -> attributes.put(name, attribute.value()));
            all.putAll(object("attributes", attributes, "steps", file.stepCount(), "variables", variables(file)));
        }
        return all;
    }

    private Object column(Column column) {
        Statistics statistics = found.statistics(column);
        List<@Nullable Integer> shape = new ArrayList<>();
        Arrays.stream(column.shape()).forEach(size -> shape.add(size == Column.VARIABLE ? null : size));
        Map<String, @Nullable Object> entry =
                object("name", column.name(), "type", column.type().toString(), "shape", shape);
        entry.putAll(extremes(statistics));
        entry.put("sparse", column.isSparse());
        if (column.isEncoded()) {
            entry.put("encoded", true);
        }
        if (found.measured().containsKey(column.name())) {
            entry.put("count", statistics.count());
            entry.put("sum", statistics.sum());
            entry.put("sumOfSquares", statistics.sumOfSquares());
            entry.put("nonFinite", statistics.nonFinite());
            entry.put("missing", statistics.missing());
        }
        if (!statistics.histogram().isEmpty()) {
            entry.put("histogram", object("breaks", column.histogramBreaks(), "counts", statistics.histogram()));
        }
        entry.put("attributes", values(column.attributes()));
        return entry;
    }

    private List<Object> chunks(boolean withStatistics) throws IOException {
        List<Object> chunks = new ArrayList<>();
        for (Dataset.Chunk chunk : found.data().chunks()) {
            Map<String, @Nullable Object> entry =
                    object("firstRecord", chunk.firstRecord(), "records", chunk.records());
            if (withStatistics) {
                Map<String, @Nullable Object> columns = object();
                found.statistics(chunk).forEach((name, statistics) -> columns.put(name, extremes(statistics)));
                entry.put("columns", columns);
            }
            chunks.add(entry);
        }
        return chunks;
    }

    private static Object variables(BpFile file) throws IOException {
        Map<String, @Nullable Object> variables = object();
        Map<String, String> leftOut = file.leftOut();
        for (BpVariable variable : file.variables()) {
            Optional<BpStatistics> statistics = variable.statistics();
            Map<String, @Nullable Object> entry = object("type", variable.type().toString());
            entry.put("min", statistics.map(BpStatistics::min).orElse(null));
            entry.put("max", statistics.map(BpStatistics::max).orElse(null));
            entry.put("kind", variable.kind().name().toLowerCase(Locale.ROOT));
            entry.put("shape", variable.shape(0));
            entry.put("steps", variable.stepCount());
            entry.put("blocks", variable.blocks().size());
            statistics
                    .map(BpStatistics::histogram)
                    .ifPresent(
                            bins -> entry.put("histogram", object("breaks", bins.breaks(), "counts", bins.counts())));
            entry.put("leftOut", leftOut.get(variable.name()));
            variables.put(variable.name(), entry);
        }
        return variables;
    }

    private static Map<String, @Nullable Object> extremes(Statistics statistics) {
        return object("min", statistics.min(), "max", statistics.max());
    }

    private static Object values(Map<String, Attribute> attributes) {
        Map<String, @Nullable Object> values = object();
        attributes.forEach((name, attribute) -> values.put(name, attribute.value()));
        return values;
    }
}
