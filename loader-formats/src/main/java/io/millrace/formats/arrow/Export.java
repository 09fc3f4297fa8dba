package io.millrace.formats.arrow;

import io.millrace.Dataset;
import io.millrace.WriteOptions;
import io.millrace.formats.internal.Task;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowSchema;
import io.millrace.formats.internal.ipc.Body;
import io.millrace.formats.internal.ipc.IpcWriter;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.source.AtomicFile;
import io.millrace.source.OrderedTasks;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Writes a dataset as an IPC file, with a record batch for about every chunk's worth of bytes. */
final class Export {
    private static final int MAX_BATCH_RECORDS = 1 << 16;
    private static final int TILE_RECORDS = 1 << 10;

    /** A reader pays for each column of each batch, so a table that is wider than this gets larger batches. */
    private static final int USUAL_COLUMNS = 512;

    private static final int MAX_GROWTH = 16;

    private final Source source;
    private final long batchBytes;
    private final WriteOptions options;
    private final List<Integer> columns = new ArrayList<>();
    private final Map<Integer, Spans> sizes = new LinkedHashMap<>();
    private long fixedBytes;

    /** One thread's means of making record batches. */
    private final class Worker {
        final FixedColumns fixed = new FixedColumns(source);
        final List<ColumnExport> exports =
                columns.stream().map(column -> new ColumnExport(source, column)).toList();

        Body batch(long first, int count) throws IOException {
            Body body = new Body(count);
            Map<Integer, ByteBuffer> copied = fixed.copy(first, count);
            for (ColumnExport column : exports) {
                column.add(body, first, count, copied);
            }
            return body;
        }
    }

    private Export(Source source, WriteOptions options) {
        this.source = source;
        this.options = options;
        for (Column column : source.schema().columns()) {
            if (!column.isFixed()) {
                sizes.put(columns.size(), Spans.sizesOf(column));
            }
            fixedBytes += column.isFixed()
                    ? (long) column.fixedElements() * column.type().bytes()
                    : Integer.BYTES;
            columns.add(columns.size());
        }
        if (source.schema().hasNominalLengths()) {
            columns.add(Source.NOMINAL_LENGTH);
        }
        batchBytes = Math.min(
                Limits.RECORD_BYTES / 4,
                (long) options.chunkBytes() * Math.min(MAX_GROWTH, 1 + columns.size() / USUAL_COLUMNS));
    }

    static void write(Dataset data, Path path, WriteOptions options) throws IOException {
        new Export(data.source(), options).write(path);
    }

    private void write(Path path) throws IOException {
        Task task = new Task(options.progress(), "Writing", path, source.size());
        Map<Integer, Worker> workers = new ConcurrentHashMap<>();
        try (AtomicFile file = AtomicFile.create(path, options.replace())) {
            file.syncWhileWriting();
            IpcWriter writer = IpcWriter.file(file::write, schema());
            try (OrderedTasks<Body> tasks = new OrderedTasks<>(source.name(), body -> writer.write(body, Map.of()))) {
                for (long next = 0; next < source.size(); ) {
                    long first = next;
                    int count = recordsFrom(first);
                    task.reach(first);
                    tasks.submit(worker ->
                            workers.computeIfAbsent(worker, key -> new Worker()).batch(first, count));
                    next += count;
                }
                tasks.finish();
            }
            writer.finish();
            file.commit();
        }
        task.finish();
    }

    private ArrowSchema schema() throws IOException {
        Schema schema = source.schema();
        List<ArrowField> fields = new ArrayList<>();
        for (Column column : schema.columns()) {
            fields.add(Fields.stored(column)
                    .withMetadata(Notes.KEY, Notes.of(column, source.marksMissing(fields.size()))));
        }
        String lengths = Notes.LENGTHS_FIELD;
        while (schema.has(lengths)) {
            lengths += "_";
        }
        if (schema.hasNominalLengths()) {
            fields.add(Fields.stored(Column.of(lengths, ElementType.INT32)));
        }
        return new ArrowSchema(fields, Map.of(Notes.KEY, Notes.of(schema, lengths)));
    }

    /** Returns how many records make the next batch. One that would overfill it starts another. */
    private int recordsFrom(long first) throws IOException {
        int most = (int)
                Math.min(Math.min(MAX_BATCH_RECORDS, source.size() - first), batchBytes / Math.max(fixedBytes, 1));
        long bytes = 0;
        for (int tile = 0; tile < most && !sizes.isEmpty(); tile += TILE_RECORDS) {
            int count = Math.min(TILE_RECORDS, most - tile);
            for (Map.Entry<Integer, Spans> column : sizes.entrySet()) {
                column.getValue().loadRange(source, column.getKey(), first + tile, count);
            }
            for (int entry = 0; entry < count; entry++) {
                bytes += fixedBytes;
                for (Spans spans : sizes.values()) {
                    bytes += spans.byteLength(entry);
                }
                if (bytes > batchBytes) {
                    return Math.max(1, tile + entry);
                }
            }
        }
        return Math.max(1, most);
    }
}
