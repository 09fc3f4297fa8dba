package io.millrace.formats.libsvm;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.internal.Import;
import io.millrace.formats.internal.Task;
import io.millrace.formats.internal.table.LineReader;
import io.millrace.formats.internal.table.Request;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.BadRecords;
import io.millrace.source.OrderedTasks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads some files twice, on all cores: once to learn their columns, and once to write them. */
final class LibsvmImport {
    static final String BASE = "base";
    static final String DIMENSION = "dimension";
    static final String LABEL = "label";
    static final String QUERY = "qid";
    static final String FEATURES = "features";

    private final List<Format.Input> files;
    private final Request request;
    private final String name;
    private final ReadOptions options;
    private final int base;
    private final Optional<Integer> dimension;

    private int greatestIndex = -1;
    private boolean labelLists;
    private boolean fractions;
    private boolean queries;

    LibsvmImport(List<Format.Input> files, String name, ReadOptions options) {
        this.files = files;
        this.name = name;
        this.options = options;
        request = new Request(name, files, options);
        base = request.setting(BASE, "[01]", "0 or 1").map(Integer::valueOf).orElse(0);
        dimension = request.setting(DIMENSION, "\\d{1,9}", "a number of features")
                .map(Integer::valueOf)
                .or(() -> request.like(FEATURES).filter(Column::isSparse).map(like -> like.size(1)));
    }

    Dataset run() throws IOException {
        return Import.withinHeap(request.path(), "split them", () -> {
            BadRecords bad = options.badRecords(name);
            read("Inferring the types of", records -> {
                for (DataException fault : records.faults) {
                    bad.add(fault);
                }
                greatestIndex = Math.max(greatestIndex, records.greatestIndex);
                labelLists |= records.labelLists;
                fractions |= records.fractions;
                queries |= records.queries;
            });
            bad.check();
            Schema schema = schema();
            return Format.imported(
                    Path.of(name),
                    schema,
                    options,
                    writer -> read("Importing", records -> {
                        try {
                            writer.append(records.block(schema));
                        } catch (IllegalArgumentException e) {
                            throw new DataException(name + ": " + e.getMessage(), e);
                        }
                    }));
        });
    }

    private Schema schema() {
        boolean lists = labelLists
                || request.like(LABEL).filter(like -> like.rank() > 0).isPresent();
        List<Column> columns = new ArrayList<>();
        columns.add(Column.of(
                LABEL,
                type(LABEL, fractions ? ElementType.FLOAT64 : ElementType.INT64),
                lists ? new int[] {Column.VARIABLE} : new int[0]));
        if (queries) {
            columns.add(Column.of(QUERY, type(QUERY, ElementType.INT64)));
        }
        columns.add(Column.sparse(FEATURES, type(FEATURES, ElementType.FLOAT64), dimension.orElse(greatestIndex + 1)));
        return Schema.of(columns);
    }

    private ElementType type(String column, ElementType otherwise) {
        return request.type(column).filter(ElementType::isNumeric).orElse(otherwise);
    }

    private void read(String verb, OrderedTasks.Sink<ParsedLines> sink) throws IOException {
        try (OrderedTasks<ParsedLines> tasks = new OrderedTasks<>(name, sink)) {
            for (Format.Input input : files) {
                Request file = request.of(input);
                long bytes = Files.size(file.path());
                Task task = new Task(options.progress(), verb, file.path(), bytes);
                try (LineReader reader = new LineReader(file)) {
                    for (LineReader.Lines next; (next = reader.next()) != null; ) {
                        LineReader.Lines lines = next;
                        tasks.submit(worker -> new ParsedLines(lines, file, base, dimension.orElse(Integer.MAX_VALUE)));
                        task.reach((long) (reader.share() * (double) bytes));
                    }
                }
                task.finish();
            }
            tasks.finish();
        }
    }
}
