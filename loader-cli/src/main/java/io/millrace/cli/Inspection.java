package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.Progress;
import io.millrace.formats.adios.BpFile;
import io.millrace.schema.Column;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A dataset and the statistics of its numeric columns, all found before anything is printed. */
record Inspection(Dataset data, Map<String, Statistics> measured) {
    /** From here on, the vector kernels save more time than loading them takes. */
    private static final double LONG_PASS_ELEMENTS = 3e8;

    static Inspection of(Dataset data, boolean measure, Progress progress) throws IOException {
        Map<String, Statistics> measured = new HashMap<>();
        List<Column> numeric = measure ? numeric(data) : List.of();
        for (Column column : numeric) {
            if (needsLongPass(data, column)) {
                VectorModule.load();
            }
            measured.put(column.name(), data.statistics(column.name()));
            progress.update("Measuring columns", measured.size(), numeric.size());
        }
        return new Inspection(data, measured);
    }

    Statistics statistics(Column column) {
        return measured.getOrDefault(column.name(), Statistics.EMPTY);
    }

    /** Returns the statistics that a chunk stores, by column. */
    Map<String, Statistics> statistics(Dataset.Chunk chunk) throws IOException {
        Map<String, Statistics> stored = new LinkedHashMap<>();
        for (Column column : numeric(data)) {
            data.statistics(column.name(), chunk).ifPresent(found -> stored.put(column.name(), found));
        }
        return stored;
    }

    Optional<BpFile> bp() {
        return BpFile.behind(data);
    }

    private static boolean needsLongPass(Dataset data, Column column) throws IOException {
        return (double) data.size() * column.fixedElements() > LONG_PASS_ELEMENTS
                && data.source()
                        .statistics(data.schema().indexOf(column.name()))
                        .isEmpty();
    }

    /** Leaves out encoded images, which would all have to be decoded. */
    private static List<Column> numeric(Dataset data) {
        return data.schema().columns().stream()
                .filter(column -> column.type().isNumeric() && !column.isEncoded())
                .toList();
    }
}
