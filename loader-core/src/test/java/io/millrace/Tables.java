package io.millrace;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes and reads the small tables that tests of views use. */
final class Tables {
    /** Sets the columns of one record. */
    interface Row {
        void put(DatasetWriter writer, int id);
    }

    private Tables() {}

    /** Writes a file with an int64 column {@code id} before the given ones, in chunks of about 1 KiB. */
    static Path write(Path folder, int records, Row row, Column... columns) throws IOException {
        Path path = folder.resolve(UUID.randomUUID() + ".mill");
        Schema schema = Schema.of(Stream.concat(Stream.of(Column.of("id", ElementType.INT64)), Stream.of(columns))
                .toList());
        try (DatasetWriter writer = DatasetWriter.create(
                path, schema, WriteOptions.defaults().withChunkBytes(records > 10_000 ? 1 << 22 : 1024))) {
            for (int id = 0; id < records; id++) {
                writer.column("id").put(id);
                row.put(writer, id);
                writer.endRecord();
            }
            writer.commit();
        }
        return path;
    }

    static long[] ids(Dataset data) {
        return values(data, "id");
    }

    /** Returns all elements of a column, record after record. */
    static long[] values(Dataset data, String column) {
        LongStream.Builder all = LongStream.builder();
        for (Cursor cursor = data.cursor(); cursor.next(); ) {
            Value value = cursor.value(column);
            IntStream.range(0, value.count()).forEach(index -> all.add(value.getLong(index)));
        }
        return all.build().toArray();
    }
}
