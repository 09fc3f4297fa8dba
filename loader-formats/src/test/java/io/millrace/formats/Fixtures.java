package io.millrace.formats;

import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.zip.GZIPOutputStream;

/** Finds the tests' small files, and makes others in any format that can be written. */
public final class Fixtures {
    private Fixtures() {}

    /** Returns a file or folder among the resources. */
    public static Path resource(String name) {
        try {
            return Path.of(Fixtures.class.getResource("/" + name).toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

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

    /** Writes a gzip file with a member for each part. */
    public static Path gzip(Path file, byte[]... parts) throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            try (OutputStream member = new GZIPOutputStream(members)) {
                member.write(part);
            }
        }
        return Files.write(file, members.toByteArray());
    }

    public static List<Map<String, Object>> records(Path file) throws IOException {
        try (Dataset data = Dataset.open(file)) {
            return Contents.records(data);
        }
    }
}
