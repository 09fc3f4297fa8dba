package io.millrace;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Records in which every number is the record's stamp, so that zeros, stale bytes or a neighbour's are noticed. */
final class Stamped {
    static final int WIDTH = 64;
    static final Schema SCHEMA = Schema.of(
            Column.of("stamp", ElementType.INT32),
            Column.of("row", ElementType.INT32, WIDTH),
            Column.of("tail", ElementType.INT32, Column.VARIABLE),
            Column.of("name", ElementType.TEXT));

    private Stamped() {}

    /** Writes or replaces a file whose record {@code id} has the stamp {@code first + id}. */
    static Path write(Path path, int first, int records) throws IOException {
        WriteOptions options = WriteOptions.defaults().withReplace(true).withChunkBytes(1 << 16);
        try (DatasetWriter writer = DatasetWriter.create(path, SCHEMA, options)) {
            put(writer, first, records);
            writer.commit();
        }
        return path;
    }

    static void append(Path folder, int first, int records) throws IOException {
        try (DatasetWriter writer = DatasetFolder.append(folder, SCHEMA)) {
            put(writer, first, records);
            writer.commit();
        }
    }

    static void put(DatasetWriter writer, int first, int records) throws IOException {
        for (int stamp = first; stamp < first + records; stamp++) {
            writer.column(0).put(stamp);
            writer.column(1).put(filled(WIDTH, stamp));
            writer.column(2).put(filled(stamp % 9, stamp));
            writer.column(3).put("#" + stamp);
            writer.endRecord();
        }
    }

    static Dataset open(Path path, Access access) throws IOException {
        return Dataset.open(path, ReadOptions.defaults().withAccess(access));
    }

    static LoaderBuilder loader(Dataset data) {
        return Loader.builder(data)
                .batchSize(32)
                .field("row", Field.float32("row"))
                .field("tail", Field.int64("tail"));
    }

    /** Checks a batch of a dataset whose first stamp is {@code first}. */
    static void check(Batch batch, int first) {
        float[] rows = batch.tensor("row").toFloatArray();
        Tensor tail = batch.tensor("tail");
        long[] tails = tail.toLongArray();
        for (int record = 0; record < batch.size(); record++) {
            long stamp = first + batch.id(record);
            expect(tail.count(record), stamp % 9);
            for (int i = 0; i < WIDTH; i++) {
                expect((long) rows[record * WIDTH + i], stamp);
            }
            for (int i = 0; i < tail.count(record); i++) {
                expect(tails[tail.offset(record) + i], stamp);
            }
        }
    }

    /** Checks copies of the cursor's remaining records. */
    static void check(Cursor cursor, int first) {
        int[] row = new int[WIDTH];
        while (cursor.next()) {
            long stamp = first + cursor.id();
            cursor.value(1).copyTo(row, 0);
            for (int number : row) {
                expect(number, stamp);
            }
            String name = cursor.value(3).getText(0);
            if (!name.equals("#" + stamp)) {
                throw new AssertionError("read the name " + name + " in place of #" + stamp);
            }
        }
    }

    /** Asserts equality cheaply enough for tight loops. */
    static void expect(long actual, long expected) {
        if (actual != expected) {
            throw new AssertionError("read " + actual + " in place of " + expected);
        }
    }

    private static int[] filled(int length, int stamp) {
        int[] numbers = new int[length];
        Arrays.fill(numbers, stamp);
        return numbers;
    }
}
