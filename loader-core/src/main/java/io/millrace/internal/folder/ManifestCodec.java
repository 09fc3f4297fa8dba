package io.millrace.internal.folder;

import io.millrace.internal.mill.FileLayout;
import io.millrace.internal.mill.SchemaCodec;
import io.millrace.internal.mill.StatisticsLayout;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.ShardEntry;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * A manifest as ASCII lines. The schema and the statistics are those of a {@code .mill} footer, in Base64.
 *
 * <pre>
 * millrace manifest 1
 * schema SCHEMA
 * statistics STATISTICS
 * shard NAME RECORDS VALUE_BYTES FINGERPRINT     (any number of these)
 * crc32c CHECKSUM                                (of all lines before)
 * </pre>
 */
public final class ManifestCodec {
    static final int MAX_BYTES = 512 << 20;

    private static final String TITLE = "millrace manifest ";
    private static final String VERSION = "1";
    private static final String VERSION_WITH_IMAGES = "2";
    private static final String SCHEMA = "schema ";
    private static final String STATISTICS = "statistics ";
    private static final String SHARD = "shard ";
    private static final int SHARD_FIELDS = 4;
    private static final int LAST_LINE_BYTES = "crc32c 01234567\n".length();
    private static final HexFormat HEX = HexFormat.of();

    private ManifestCodec() {}

    public static byte[] encode(Contents contents) {
        Base64.Encoder base64 = Base64.getEncoder();
        ByteBuffer statistics = new StatisticsLayout(contents.schema()).encode(contents.statistics());
        boolean encoded = contents.schema().columns().stream().anyMatch(Column::isEncoded);
        StringBuilder text = new StringBuilder(TITLE + (encoded ? VERSION_WITH_IMAGES : VERSION) + "\n");
        text.append(SCHEMA)
                .append(base64.encodeToString(SchemaCodec.encode(contents.schema())))
                .append('\n');
        text.append(STATISTICS)
                .append(StandardCharsets.US_ASCII.decode(base64.encode(statistics)))
                .append('\n');
        for (ShardEntry shard : contents.shards()) {
            text.append(SHARD + shard.name() + " " + shard.records() + " " + shard.valueBytes() + " "
                    + HEX.toHexDigits(shard.fingerprint()) + "\n");
        }
        if (text.length() > MAX_BYTES - LAST_LINE_BYTES) {
            throw new IllegalArgumentException(
                    "the manifest would pass the limit of 512 MiB; use fewer, larger shards");
        }
        byte[] checked = text.toString().getBytes(StandardCharsets.US_ASCII);
        return text.append(lastLine(checked, checked.length)).toString().getBytes(StandardCharsets.US_ASCII);
    }

    /** Messages call the manifest {@code name}. */
    public static Contents decode(byte[] bytes, String name) throws DataException {
        String text = new String(bytes, StandardCharsets.US_ASCII);
        int checked = bytes.length - LAST_LINE_BYTES;
        if (checked < 0 || !text.endsWith(lastLine(bytes, checked))) {
            throw damaged(name, "fails its checksum");
        }
        List<String> lines = text.substring(0, checked).lines().toList();
        try {
            String version = field(lines, 0, TITLE);
            if (!version.equals(VERSION) && !version.equals(VERSION_WITH_IMAGES)) {
                throw new DataException(name + " has version " + version + " but this release reads up to version "
                        + VERSION_WITH_IMAGES + "; upgrade Millrace");
            }
            Schema schema = SchemaCodec.decode(binary(field(lines, 1, SCHEMA)));
            List<Statistics> statistics =
                    FileLayout.of(schema).statistics().decode(binary(field(lines, 2, STATISTICS)));
            return new Contents(
                    schema,
                    statistics,
                    IntStream.range(3, lines.size())
                            .mapToObj(line -> shard(field(lines, line, SHARD)))
                            .toList());
        } catch (IllegalArgumentException | BufferUnderflowException e) {
            throw damaged(name, "is malformed (" + Objects.toString(e.getMessage(), "it ends early") + ")");
        }
    }

    private static ShardEntry shard(String line) {
        String[] fields = line.split(" ", SHARD_FIELDS);
        if (fields.length < SHARD_FIELDS) {
            throw new IllegalArgumentException("the line of shard " + fields[0] + " has too few fields");
        }
        return new ShardEntry(
                fields[0],
                Long.parseLong(fields[1]),
                Long.parseLong(fields[2]),
                HexFormat.fromHexDigitsToLong(fields[3]));
    }

    private static String field(List<String> lines, int index, String start) {
        if (index >= lines.size() || !lines.get(index).startsWith(start)) {
            throw new IllegalArgumentException("line " + (index + 1) + " does not start with \"" + start + "\"");
        }
        return lines.get(index).substring(start.length());
    }

    private static ByteBuffer binary(String base64) {
        return ByteBuffer.wrap(Base64.getDecoder().decode(base64)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static String lastLine(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return "crc32c " + HEX.toHexDigits((int) crc.getValue()) + "\n";
    }

    private static DataException damaged(String name, String evidence) {
        return new DataException(name + " " + evidence
                + "; the manifest is damaged, so restore it from a copy or run `millrace recover` on its folder");
    }
}
