package io.millrace.formats.text;

import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TableFormat;
import io.millrace.formats.internal.table.TextFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Any text, as a record for each line in the column {@code text}. A file is read so only on request. */
public final class TextFormat implements TableFormat {
    @Override
    public String name() {
        return "text";
    }

    @Override
    public Match match(Path path, ByteBuffer head) {
        return Match.NO;
    }

    @Override
    public Set<String> settings() {
        return Request.settings(TextFile.ENCODING);
    }

    @Override
    public Table table(Request request, @Nullable Table first) throws IOException {
        return new LineTable(request);
    }
}
