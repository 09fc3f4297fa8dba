package io.millrace.formats.unread;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.internal.StreamedFile;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** Refuses a file in a well-known format that cannot be read, by that format's name and with a way to convert it. */
public final class UnreadFormats implements Format {
    /** An ARFF file may start with pages of comments. */
    private static final int HEAD_BYTES = 64 << 10;

    private static final String AS_ARRAYS = "save its arrays with numpy.savez";
    private static final String AS_TABLE = "save its table as Parquet or Arrow";

    /** A format, whose first bytes are matched as Latin-1 text. */
    private record Known(String name, Predicate<String> test, String advice) {
        Known(String name, String pattern, String advice) {
            this(name, Pattern.compile("(?s)\\A(?:" + pattern + ")").asPredicate(), advice);
        }
    }

    private static final List<Known> KNOWN = List.of(
            new Known("HDF5", "(.{512}|.{1024}|.{2048})?\\x89HDF\\r\\n\\x1a\\n", "read it with h5py and " + AS_ARRAYS),
            new Known("safetensors", ".{4}\\x00{4}\\{\\s*\"", AS_ARRAYS),
            new Known(
                    "TFRecord",
                    UnreadFormats::startsWithCheckedLength,
                    "parse its examples and save them as Parquet or Arrow"),
            new Known(
                    "ARFF",
                    "(\\xef\\xbb\\xbf)?(\\s++|%[^\\r\\n]*+)*+(?i:@relation)\\s",
                    "read it with scipy.io.arff and " + AS_TABLE),
            new Known("Feather version 1", "FEA1\\x00{4}", "save it again with a current pyarrow or pandas"),
            new Known("SQLite", "SQLite format 3\\x00", AS_TABLE));

    @Override
    public String name() {
        return "a format that cannot be read";
    }

    @Override
    public boolean isReadable() {
        return false;
    }

    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        return head.hasRemaining() && find(path).isPresent() ? Match.CERTAIN : Match.NO;
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        Known format = find(path).orElseThrow(() -> new DataException(path + " is in " + name()));
        throw new DataException(
                path + " is in the format " + format.name() + ", which Millrace does not read; " + format.advice());
    }

    private static Optional<Known> find(Path path) throws IOException {
        try (InputStream in = StreamedFile.open(path)) {
            String head = new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
            return KNOWN.stream().filter(format -> format.test().test(head)).findFirst();
        } catch (DataException damaged) {
            return Optional.empty();
        }
    }

    /** A TFRecord file starts with a length and its CRC32C, which is rotated and shifted. */
    private static boolean startsWithCheckedLength(String head) {
        if (head.length() < Long.BYTES + Integer.BYTES) {
            return false;
        }
        ByteBuffer bytes = StandardCharsets.ISO_8859_1.encode(head).order(ByteOrder.LITTLE_ENDIAN);
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(0, Long.BYTES));
        return bytes.getInt(Long.BYTES) == Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
    }
}
