package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Request;
import io.millrace.schema.Limits;
import io.millrace.source.DataFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file's schema and row groups. */
final class Footer {
    /** The footer's length and the magic number. */
    private static final int TAIL_BYTES = 2 * Integer.BYTES;

    private static final String ENCRYPTED = "it is encrypted; write it again without encryption";

    private final FileMetaData file;
    private final MessageType schema;
    private final Map<ColumnDescriptor, Integer> indexes = new HashMap<>();

    private Footer(FileMetaData file) throws IOException {
        this.file = file;
        // The library would also build objects for every chunk, which takes long in a wide table.
        FileMetaData bare = new FileMetaData(file.getVersion(), file.getSchema(), 0, List.of());
        schema = new ParquetMetadataConverter()
                .fromParquetMetadata(bare)
                .getFileMetaData()
                .getSchema();
        List<ColumnDescriptor> columns = schema.getColumns();
        for (int index = 0; index < columns.size(); index++) {
            indexes.put(columns.get(index), index);
        }
        for (RowGroup group : groups()) {
            if (group.getNum_rows() < 0
                    || group.getNum_rows() > Limits.RECORDS
                    || group.getColumnsSize() != columns.size()) {
                throw new IOException("a row group claims " + group.getNum_rows() + " rows of " + group.getColumnsSize()
                        + " columns");
            }
        }
    }

    static Footer read(DataFile file, Request request) throws IOException {
        long end = file.size() - TAIL_BYTES;
        ByteBuffer tail = file.read(Math.max(end, 0), TAIL_BYTES);
        int length = tail.getInt();
        int magic = tail.getInt();
        if (magic == ParquetFormat.ENCRYPTED_MAGIC) {
            throw request.fault(ENCRYPTED);
        }
        if (magic != ParquetFormat.MAGIC || length < 0 || length > end - Integer.BYTES) {
            throw request.fault("it does not end with a Parquet footer; it looks cut short, so copy it again");
        }
        byte[] bytes = file.read(end - length, length).array();
        FileMetaData metadata = Thrift.read(new FileMetaData(), new ByteArrayInputStream(bytes), length);
        if (metadata.isSetEncryption_algorithm()) {
            throw request.fault(ENCRYPTED);
        }
        return new Footer(metadata);
    }

    MessageType schema() {
        return schema;
    }

    List<RowGroup> groups() {
        return file.getRow_groups();
    }

    int indexOf(ColumnDescriptor column) {
        return Objects.requireNonNull(indexes.get(column));
    }

    ColumnMetaData chunk(RowGroup group, ColumnDescriptor column) throws IOException {
        ColumnChunk chunk = group.getColumns().get(indexOf(column));
        if (!chunk.isSetMeta_data() || !chunk.getMeta_data().getPath_in_schema().equals(List.of(column.getPath()))) {
            throw new IOException("its row group lacks it");
        }
        return chunk.getMeta_data();
    }

    /** Tells whether the statistics count a null in a column. */
    boolean hasNulls(ColumnDescriptor column) {
        int index = indexOf(column);
        return groups().stream()
                .map(group -> group.getColumns().get(index).getMeta_data())
                .anyMatch(chunk -> chunk != null
                        && chunk.isSetStatistics()
                        && chunk.getStatistics().getNull_count() > 0);
    }

    /** Returns what the file's writer has noted under a key. */
    @Nullable
    String metadata(String key) {
        return Objects.requireNonNullElse(file.getKey_value_metadata(), List.<KeyValue>of()).stream()
                .filter(entry -> entry.getKey().equals(key) && entry.isSetValue())
                .map(KeyValue::getValue)
                .findFirst()
                .orElse(null);
    }
}
