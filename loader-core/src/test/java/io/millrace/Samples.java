package io.millrace;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Small datasets for the loader's tests, and batches as comparable values. */
final class Samples {
    static final Schema SEQUENCES = Schema.of(
            Column.of("id", ElementType.INT32),
            Column.of("label", ElementType.INT32),
            Column.of("tokens", ElementType.INT32, Column.VARIABLE));

    private Samples() {}

    static Dataset of(Path folder, Schema schema, int records, ObjIntConsumer<DatasetWriter> record)
            throws IOException {
        Path path = folder.resolve(UUID.randomUUID() + ".mill");
        try (DatasetWriter writer =
                DatasetWriter.create(path, schema, WriteOptions.defaults().withChunkBytes(1 << 14))) {
            for (int id = 0; id < records; id++) {
                record.accept(writer, id);
                writer.endRecord();
            }
            writer.commit(false);
        }
        return Dataset.open(path);
    }

    /** Returns a record for each of the values of one column. */
    static Dataset column(Path folder, Column column, double[]... values) throws IOException {
        return of(
                folder,
                Schema.of(column),
                values.length,
                (writer, id) -> writer.column(0).put(values[id]));
    }

    /** Returns sequences of log-normal lengths about {@code median}, whose tokens are {@link #tokens}. */
    static Dataset sequences(Path folder, int records, double median) throws IOException {
        return of(folder, SEQUENCES, records, (writer, id) -> putSequence(writer, id, median));
    }

    static void putSequence(DatasetWriter writer, int id, double median) {
        writer.column("id").put(id);
        writer.column("label").put(id % 10);
        writer.column("tokens").put(tokens(id, (int) (median * Math.exp(0.8 * new Random(id * 7919L).nextGaussian()))));
    }

    static int[] tokens(int id, int length) {
        return IntStream.range(0, length).map(i -> id * 1000 + i + 1).toArray();
    }

    static List<List<Long>> ids(Iterable<Batch> batches) {
        List<List<Long>> all = new ArrayList<>();
        batches.forEach(batch -> all.add(Arrays.stream(batch.ids()).boxed().toList()));
        return all;
    }

    static List<Long> flatIds(Iterable<Batch> batches) {
        return ids(batches).stream().flatMap(List::stream).toList();
    }

    static double[] numbers(Tensor tensor) {
        return IntStream.range(0, tensor.count())
                .mapToDouble(i -> tensor.getNumber(i).doubleValue())
                .toArray();
    }

    /** Returns one field of all records, in file order. */
    static Tensor tensor(Dataset data, Field field) throws IOException {
        try (Loader loader = Loader.builder(data).field("x", field).build()) {
            return loader.batch(LongStream.range(0, data.size()).toArray()).tensor("x");
        }
    }
}
