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
    static Inspection of(Dataset data, boolean measure, Progress progress) throws IOException {
        Map<String, Statistics> measured = new HashMap<>();
        List<Column> numeric = measure ? numeric(data) : List.of();
        for (Column column : numeric) {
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

    private static List<Column> numeric(Dataset data) {
        return data.schema().columns().stream()
                .filter(column -> column.type().isNumeric() && !column.isEncoded()) // That would decode every image.
                .toList();
    }
}
