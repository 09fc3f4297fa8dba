package io.millrace.formats.jsonl;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.TableImport;
import io.millrace.formats.internal.table.TextFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;

/** JSON objects, one per line or in one array, plain or gzipped. */
public final class JsonLinesFormat implements Format {
    private static final Set<String> EXTENSIONS = Set.of("jsonl", "ndjson", "json");
    private static final Pattern FIRST_OBJECT = Pattern.compile("\\s*+\\[?\\s*+\\{\\s*+[\"}]");

    @Override
    public String name() {
        return "JSON Lines";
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
        return Request.settings("encoding", "missing", "integers", "floats");
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        Request request = new Request(path, options, "line");
        return TableImport.run(new JsonTable(request), request);
    }
}
