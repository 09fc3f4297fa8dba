package io.millrace.djl;

import ai.djl.ndarray.NDManager;
import ai.djl.training.dataset.Batch;
import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Real files and a real engine, closed after each test. */
@ExtendWith(NeedsPyTorch.class)
abstract class EngineFixture {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    final NDManager manager = closeLater(NDManager.newBaseManager());

    @TempDir
    Path folder;

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    Dataset write(int records, ObjIntConsumer<DatasetWriter> record, Column... columns) throws IOException {
        Path path = folder.resolve(opened.size() + ".mill");
        try (DatasetWriter writer = DatasetWriter.create(path, Schema.of(columns))) {
            for (int id = 0; id < records; id++) {
                record.accept(writer, id);
                writer.endRecord();
            }
            writer.commit();
        }
        return closeLater(Dataset.open(path));
    }

    /** Returns a loader whose fields x (float32) and y (int64) both hold each record's id. */
    LoaderBuilder numbers(int records) throws IOException {
        Dataset data = write(records, (writer, id) -> writer.column(0).put(id), Column.of("id", ElementType.INT32));
        return Loader.builder(data).field("x", Field.float32("id")).field("y", Field.int64("id"));
    }

    DjlDataset.Builder adapt(LoaderBuilder loader) throws IOException {
        return DjlDataset.builder(closeLater(loader.build())).data("x");
    }

    Batch first(DjlDataset dataset) {
        return dataset.getData(manager).iterator().next();
    }

    /** Runs a pass, and returns each batch's values. */
    List<List<Long>> pass(DjlDataset dataset) {
        List<List<Long>> batches = new ArrayList<>();
        for (Batch batch : dataset.getData(manager)) {
            batches.add(values(batch));
            batch.close();
        }
        return batches;
    }

    static List<Long> values(Batch batch) {
        List<Long> values = new ArrayList<>();
        for (float value : batch.getData().head().toFloatArray()) {
            values.add((long) value);
        }
        return values;
    }
}
