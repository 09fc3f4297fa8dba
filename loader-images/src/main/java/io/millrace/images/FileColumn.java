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
import org.jspecify.annotations.Nullable;

/** A source's column of image files, and passes over it on all cores. */
record FileColumn(Source source, int index, BadImages bad, Progress progress) {
    private static final int MAX_PENDING = 256;
    private static final long BUDGET_BYTES = Runtime.getRuntime().maxMemory() / 2;

    /** What a pass does with one file, on any thread. Its failure makes the record a bad one. */
    interface Work<T> {
        T on(int id, DirectBuffer file) throws IOException;
    }

    /** Takes the results of a pass, in order, on the thread that started it. A bad record has none. */
    interface Results<T> {
        void accept(int id, @Nullable T result) throws IOException;
    }

    private record Outcome<T>(
            int id, @Nullable T result, @Nullable IOException failure) {}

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
     * Works on the file of every record that is not yet known to be bad.
     *
     * @param verb what progress reports call the pass
     * @param workingBytes about the most memory that a record's work takes
     */
    <T> void pass(String verb, IntToLongFunction workingBytes, Work<T> work, Results<T> results) throws IOException {
        String task = verb + " " + source.name().substring(source.name().lastIndexOf(File.separatorChar) + 1);
        OrderedTasks.Sink<Outcome<T>> sink = outcome -> {
            if (outcome.failure != null) {
                bad.add(column().name(), outcome.id, outcome.failure);
            }
            results.accept(outcome.id, outcome.result);
            progress.update(task, outcome.id + 1L, size());
        };
        try (OrderedTasks<Outcome<T>> tasks = new OrderedTasks<>(source.name(), MAX_PENDING, BUDGET_BYTES, sink)) {
            Spans[] spans = new Spans[tasks.threads()];
            Arrays.setAll(spans, worker -> Spans.ofFiles(column()));
            for (int next = 0; next < size(); next++) {
                int id = next;
                tasks.submit(
                        workingBytes.applyAsLong(id),
                        bad.has(id)
                                ? worker -> new Outcome<>(id, null, null)
                                : worker -> attempt(id, spans[worker], work));
            }
            tasks.finish();
        }
    }

    private <T> Outcome<T> attempt(int id, Spans spans, Work<T> work) throws IOException {
        try {
            spans.loadRange(source, index, id, 1);
        } catch (DataException unreadable) {
            return new Outcome<>(id, null, unreadable);
        }
        try {
            return new Outcome<>(
                    id, work.on(id, new UnsafeBuffer(spans.buffer(0), spans.offset(0), spans.byteLength(0))), null);
        } catch (IOException undecodable) {
            return new Outcome<>(id, null, undecodable);
        } finally {
            spans.confirm();
        }
    }
}
