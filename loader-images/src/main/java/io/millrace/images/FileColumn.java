package io.millrace.images;

import io.millrace.Progress;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.OrderedTasks;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** A source's column of image files, and passes over it on all cores. */
final class FileColumn {
    private static final int MAX_PENDING = 256;
    private static final long BUDGET_BYTES = Runtime.getRuntime().maxMemory() / 2;

    private final Source source;
    private final int index;
    private final Places places;
    private final Progress progress;

    /** Says where the files are, for messages. */
    interface Places {
        String of(String column, long id);
    }

    /** What a pass does with one file, on any thread. Its failure's message says what is wrong with the file. */
    interface Work<T> {
        T on(int id, DirectBuffer file) throws IOException;
    }

    /** Takes the outcomes of a pass, in order, on the thread that started it. */
    interface Outcomes<T> {
        void accept(int id, T result) throws IOException;

        void refuse(int id, DataException fault) throws IOException;
    }

    private interface Delivery {
        void run() throws IOException;
    }

    FileColumn(Source source, int index, Places places, Progress progress) {
        this.source = source;
        this.index = index;
        this.places = places;
        this.progress = progress;
    }

    Source source() {
        return source;
    }

    int index() {
        return index;
    }

    Column column() {
        return source.schema().column(index);
    }

    /** Returns the schema of a dataset that has only the images made from these files. */
    Schema schemaOf(Column images) {
        return Schema.of(images).withAttributes(source.schema().attributes());
    }

    int size() {
        return Math.toIntExact(source.size());
    }

    /**
     * Works on every file.
     *
     * @param verb what progress reports call the pass
     * @param workingBytes about the most memory that a record's work takes
     */
    <T> void pass(String verb, IntToLongFunction workingBytes, Work<T> work, Outcomes<T> outcomes) throws IOException {
        String task = verb + " " + source.name().substring(source.name().lastIndexOf(File.separatorChar) + 1);
        try (OrderedTasks<Delivery> tasks =
                new OrderedTasks<>(source.name(), MAX_PENDING, BUDGET_BYTES, Delivery::run)) {
            Spans[] spans = new Spans[tasks.threads()];
            Arrays.setAll(spans, worker -> Spans.ofFiles(column()));
            for (int next = 0; next < size(); next++) {
                int id = next;
                tasks.submit(workingBytes.applyAsLong(id), worker -> {
                    Delivery outcome = attempt(id, spans[worker], work, outcomes);
                    return () -> {
                        outcome.run();
                        progress.update(task, id + 1L, size());
                    };
                });
            }
            tasks.finish();
        }
    }

    private <T> Delivery attempt(int id, Spans spans, Work<T> work, Outcomes<T> outcomes) throws IOException {
        try {
            spans.loadRange(source, index, id, 1);
        } catch (DataException unreadable) {
            return () -> outcomes.refuse(id, unreadable);
        }
        try {
            T result = work.on(id, new UnsafeBuffer(spans.buffer(0), spans.offset(0), spans.byteLength(0)));
            return () -> outcomes.accept(id, result);
        } catch (IOException e) {
            String fault =
                    places.of(column().name(), id) + " cannot be decoded: " + e.getMessage() + "; replace or remove it";
            return () -> outcomes.refuse(id, new DataException(fault, e));
        } finally {
            spans.confirm();
        }
    }
}
