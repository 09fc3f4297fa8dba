package io.millrace.formats.internal.unindexed;

import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.Contents;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/** Makes small files in any format that can be written. */
public final class Fixtures {
    private Fixtures() {}

    /** Writes some records to a file, with chunks of a few records where the format has chunks. */
    public static Path write(Path file, Schema schema, int records, ObjIntConsumer<DatasetWriter> values)
            throws IOException {
        try (Dataset data = Format.imported(file, schema, ReadOptions.defaults(), writer -> {
            for (int record = 0; record < records; record++) {
                values.accept(writer, record);
                writer.endRecord();
            }
        })) {
            data.writeTo(file, WriteOptions.defaults().withChunkBytes(100));
        }
        return file;
    }

    public static List<Map<String, Object>> records(Path file) throws IOException {
        try (Dataset data = Dataset.open(file)) {
            return Contents.records(data);
        }
    }
}
