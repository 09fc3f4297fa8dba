package io.millrace.formats.libsvm;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.internal.table.TextFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Lines such as {@code +1 3:0.5 7:2}, plain or compressed. Any number of files are imported as one. */
public final class LibsvmFormat implements Format {
    private static final Set<String> EXTENSIONS = Set.of("svm", "libsvm", "svmlight");
    private static final Set<String> OTHER_EXTENSIONS = Set.of("csv", "tsv");
    private static final Pattern START =
            Pattern.compile("[-+.,\\deE]*+(\\s++qid:\\d++)?(\\s++\\d++:[-+.\\w]++){1,8}+(\\s.*)?");
    private static final Pattern WITHOUT_FEATURES = Pattern.compile("[-+.,\\d]*+\\s*+(#.*)?");

    @Override
    public String name() {
        return "LIBSVM";
    }

    /** Without a telling name, a record near the start must have features. */
    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        String extension = TextFile.extension(path);
        if (!head.hasRemaining() || OTHER_EXTENSIONS.contains(extension)) {
            return Match.NO;
        }
        boolean starts = TextFile.head(path, false).stream()
                .flatMap(String::lines)
                .dropWhile(WITHOUT_FEATURES.asMatchPredicate())
                .limit(1)
                .anyMatch(START.asMatchPredicate());
        return starts || EXTENSIONS.contains(extension) ? Match.LIKELY : Match.NO;
    }

    @Override
    public Set<String> settings() {
        return Set.of(LibsvmImport.BASE, LibsvmImport.DIMENSION, TextFile.ENCODING);
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        return open(List.of(new Input(path, this, Map.of())), path.toString(), options);
    }

    @Override
    public Dataset open(List<Input> inputs, String name, ReadOptions options) throws IOException {
        return inputs.stream().allMatch(input -> input.format() instanceof LibsvmFormat)
                ? new LibsvmImport(inputs, name, options).run()
                : Format.super.open(inputs, name, options);
    }
}
