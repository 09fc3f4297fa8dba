package io.millrace.formats.jsonl;

import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TableFormat;
import io.millrace.formats.internal.table.TextFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON objects, one per line or in one array, plain or compressed. */
public final class JsonLinesFormat implements TableFormat {
    private static final Set<String> EXTENSIONS = Set.of("jsonl", "ndjson", "json");
    private static final Pattern FIRST_OBJECT = Pattern.compile("\\s*+\\[?\\s*+\\{\\s*+[\"}]");

    @Override
    public String name() {
        return "JSON Lines";
    }

    @Override
    public String key() {
        return "jsonl";
    }

    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        boolean named = EXTENSIONS.contains(TextFile.extension(path));
        boolean json = head.hasRemaining()
                && TextFile.head(path, named)
                        .filter(text -> named || FIRST_OBJECT.matcher(text).lookingAt())
                        .isPresent();
        return json ? Match.LIKELY : Match.NO;
    }

    @Override
    public Set<String> settings() {
        return Request.settings("field", "orient", TextFile.ENCODING, "missing", "integers", "floats");
    }

    @Override
    public Table table(Request request, @Nullable Table first) throws IOException {
        return new JsonTable(request);
    }
}
