package io.millrace.formats.raw;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.internal.StreamedFile;
import io.millrace.formats.internal.arrays.ArraySet;
import io.millrace.formats.internal.arrays.Checksum;
import io.millrace.formats.internal.arrays.ElementEncoding;
import io.millrace.formats.internal.arrays.RecordLayout;
import io.millrace.formats.internal.arrays.StoredArray;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.schema.UsageException;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Numbers and nothing else, such as nanoGPT's {@code train.bin}. They are read in place, as the column {@code data}. */
public final class RawFormat implements Format {
    private static final String SHAPE = "shape";
    private static final String OFFSET = "offset";
    private static final String RECORDS = "records";
    private static final String ORDER = "order";

    @Override
    public String name() {
        return "raw";
    }

    /** Only the user can know, so a file that may be one is refused with what to say. */
    @Override
    public Match match(Path path, ByteBuffer head) {
        return head.hasRemaining() && path.toString().matches("(?s).*\\.(bin|raw)") ? Match.POSSIBLE : Match.NO;
    }

    @Override
    public Set<String> settings() {
        return Set.of(SHAPE, OFFSET, RECORDS, ORDER);
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        if (options.format().isEmpty()) {
            throw new DataException(path
                            + " has no header that says what it holds; if it is a plain array, give the column data a type such as uint16 and read it with "
                            + Remedy.GIVE_FORMAT + " raw")
                    .proposing(Remedy.GIVE_FORMAT)
                    .proposing(Remedy.GIVE_TYPE);
        }
        RecordLayout record = layout(path, options);
        long offset = options.setting(OFFSET).map(text -> number(OFFSET, text)).orElse(0L);
        Optional<Long> wanted = options.setting(RECORDS).map(text -> number(RECORDS, text));
        return ArraySet.open(path, options, set -> {
            DataFile file = path.toString().matches("(?s).*\\.(gz|zst|bz2|xz)") ? unpacked(path, set) : set.input();
            long bytes = file.size() - offset;
            long records = wanted.orElse(bytes / record.bytes());
            if (bytes < 0 || records > bytes / record.bytes()) {
                throw new DataException(
                        path + " has only " + file.size()
                                + " bytes, too few for its settings offset and records; lower them, or copy it again if it was cut short");
            }
            if (wanted.isEmpty() && bytes % record.bytes() != 0) {
                throw new DataException(path + " holds " + records + " records of " + record.bytes() + " bytes, and "
                                + bytes % record.bytes()
                                + " bytes more; check the type, shape and offset, or leave the rest out with the setting records="
                                + records)
                        .proposing(Remedy.GIVE_SETTING);
            }
            set.add(new StoredArray(file, offset, records, record, Checksum.NONE));
        });
    }

    private static RecordLayout layout(Path path, ReadOptions options) {
        String name = ArraySet.DEFAULT_COLUMN;
        Optional<Column> like = options.schemaLike()
                .filter(schema -> schema.has(name))
                .map(schema -> schema.column(name))
                .filter(Column::isFixed);
        ElementType type = Optional.ofNullable(options.types().get(name))
                .or(() -> like.map(Column::type))
                .filter(ElementType::isNumeric)
                .orElseThrow(() -> new UsageException(
                        path + " does not say what its numbers are; give the column data their type, such as uint16",
                        Remedy.GIVE_TYPE));
        List<Long> shape = options.setting(SHAPE)
                .map(sizes -> Arrays.stream(sizes.split("[,x]", -1))
                        .map(size -> number(SHAPE, size))
                        .toList())
                .or(() -> like.map(column ->
                        Arrays.stream(column.shape()).asLongStream().boxed().toList()))
                .orElse(List.of());
        if (shape.contains(0L)) {
            throw new IllegalArgumentException("the setting shape takes sizes above 0, not " + shape);
        }
        ByteOrder order =
                switch (options.setting(ORDER).orElse("little")) {
                    case "little" -> ByteOrder.LITTLE_ENDIAN;
                    case "big" -> ByteOrder.BIG_ENDIAN;
                    default -> throw new IllegalArgumentException("the setting order takes little or big");
                };
        return RecordLayout.of(name, ElementEncoding.number(type, order)).repeated(shape);
    }

    private static DataFile unpacked(Path path, ArraySet set) throws IOException {
        try (InputStream in = StreamedFile.open(path)) {
            return set.temporary(in::transferTo);
        }
    }

    private static long number(String setting, String text) {
        if (!text.strip().matches("\\d{1,18}")) {
            throw new IllegalArgumentException("the setting " + setting + " takes whole numbers, not \"" + text + "\"");
        }
        return Long.parseLong(text.strip());
    }
}
