package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TableFormat;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Apache Parquet. Reading it needs {@code blue.strategic.parquet:parquet-floor} on the class path. */
public final class ParquetFormat implements TableFormat {
    /** PAR1, little-endian. */
    static final int MAGIC = 0x31524150;
    /** PARE, which starts a file whose footer is encrypted. */
    static final int ENCRYPTED_MAGIC = 0x45524150;

    @Override
    public String name() {
        return "Parquet";
    }

    @Override
    public Match match(Path path, ByteBuffer head) {
        if (head.remaining() < 2 * Integer.BYTES || (head.getInt(0) != MAGIC && head.getInt(0) != ENCRYPTED_MAGIC)) {
            return Match.NO;
        }
        // Text can start alike, as PARENT does, but a page header or a footer has control characters.
        for (int at = Integer.BYTES; at < head.limit(); at++) {
            if (head.get(at) >= 0 && head.get(at) < ' ' && !Character.isWhitespace(head.get(at))) {
                return Match.CERTAIN;
            }
        }
        return Match.NO;
    }

    @Override
    public Set<String> settings() {
        return Request.settings();
    }

    @Override
    public Table table(Request request, @Nullable Table first) throws IOException {
        // A named module does not see the class path unless it asks to.
        getClass().getModule().addReads(getClass().getClassLoader().getUnnamedModule());
        try {
            return ParquetTable.open(request);
        } catch (NoClassDefFoundError e) {
            throw new DataException(
                    request.path() + " is a Parquet file; to read it, add the dependency"
                            + " blue.strategic.parquet:parquet-floor:2.3 (" + e.getMessage() + " is missing)",
                    e);
        }
    }
}
