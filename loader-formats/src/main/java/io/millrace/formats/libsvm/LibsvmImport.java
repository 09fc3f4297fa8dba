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

    private final List<Path> files;
    private final String name;
    private final ReadOptions options;
    private final int base;
    private final Optional<Integer> dimension;
    private final Optional<Column> likeLabel;
    private int greatestIndex = -1;
    private boolean labelLists;
    private boolean fractions;
    private boolean queries;

    LibsvmImport(List<Path> files, String name, ReadOptions options) {
        this.files = files;
        this.name = name;
        this.options = options;
        Request request = new Request(files.get(0), options, "line");
        base = setting(request, BASE, "[01]", "0 or 1").orElse(0);
        dimension = setting(request, DIMENSION, "\\d{1,9}", "a number of features")
                .or(() -> request.like(FEATURES).filter(Column::isSparse).map(like -> like.size(1)));
        likeLabel = request.like(LABEL);
    }

    Dataset run() throws IOException {
        return Import.withinHeap(files.get(0), "split them", () -> {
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
        boolean lists = labelLists || likeLabel.filter(like -> like.rank() > 0).isPresent();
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
        return new Request(files.get(0), options, "line")
                .type(column)
                .filter(ElementType::isNumeric)
                .orElse(otherwise);
    }

    private void read(String verb, OrderedTasks.Sink<Records> sink) throws IOException {
        try (OrderedTasks<Records> tasks = new OrderedTasks<>(name, sink)) {
            for (Path file : files) {
                Request request = new Request(file, options, "line");
                long bytes = Files.size(file);
                Task task = new Task(options.progress(), verb, file, bytes);
                try (LineReader reader = new LineReader(request)) {
                    for (LineReader.Lines next; (next = reader.next()) != null; ) {
                        LineReader.Lines lines = next;
                        tasks.submit(worker -> new Records(lines, request, base, dimension.orElse(Integer.MAX_VALUE)));
                        task.reach((long) (reader.share() * (double) bytes));
                    }
                }
                task.finish();
            }
            tasks.finish();
        }
    }

    private static Optional<Integer> setting(Request request, String setting, String pattern, String expected) {
        if (request.setting(setting).filter(text -> !text.matches(pattern)).isPresent()) {
            throw request.badSetting(setting, expected);
        }
        return request.setting(setting).map(Integer::valueOf);
    }
}
