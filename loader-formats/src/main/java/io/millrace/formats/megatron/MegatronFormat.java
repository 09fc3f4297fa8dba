package io.millrace.formats.megatron;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.agrona.CloseHelper;

/** The pair {@code NAME.idx} and {@code NAME.bin}, opened by either or by {@code NAME}. A record is a sequence of {@code tokens}. */
public final class MegatronFormat implements Format {
    private static final String INDEX = ".idx";
    private static final String TOKENS = ".bin";

    @Override
    public String name() {
        return "Megatron";
    }

    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        return TokenIndex.recognizes(head) || isTokens(path) ? Match.CERTAIN : Match.NO;
    }

    @Override
    public boolean isPrefix(Path path) throws IOException {
        return isTokens(sibling(path, TOKENS));
    }

    @Override
    public Set<String> settings() {
        return Set.of(TokenIndex.TYPE);
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        Optional<ElementType> type = options.setting(TokenIndex.TYPE).map(ElementType::parse);
        if (type.isPresent() && !type.get().isNumeric()) {
            throw new IllegalArgumentException(
                    "the setting " + TokenIndex.TYPE + " takes a type of numbers, not " + type.get());
        }
        Path indexPath = isTokens(path) || Files.notExists(path) ? sibling(path, INDEX) : path;
        Path tokensPath = sibling(path, TOKENS);
        if (tokensPath.equals(indexPath) || !Files.exists(tokensPath)) {
            throw new DataException(path + " is a Megatron index, and " + tokensPath
                    + " should hold its tokens; keep the pair together, as NAME.idx and NAME.bin");
        }
        DataFile index = DataFile.open(indexPath, options.access());
        DataFile tokens = null;
        try {
            tokens = DataFile.open(tokensPath, options.access());
            return Dataset.of(new TokenSource(path.toString(), TokenIndex.read(index, type), tokens));
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(index, tokens);
            throw e;
        }
    }

    @Override
    public List<Path> parts(Path path, ReadOptions options) {
        return List.of(sibling(path, INDEX), sibling(path, TOKENS));
    }

    /** The tokens have no header, so only the index beside them tells what they are. */
    private static boolean isTokens(Path path) throws IOException {
        if (!path.toString().endsWith(TOKENS)
                || !Files.isRegularFile(path)
                || !Files.isRegularFile(sibling(path, INDEX))) {
            return false;
        }
        try (InputStream in = Files.newInputStream(sibling(path, INDEX))) {
            return TokenIndex.recognizes(ByteBuffer.wrap(in.readNBytes(TokenIndex.MAGIC_BYTES)));
        }
    }

    private static Path sibling(Path path, String extension) {
        String name = path.getFileName().toString();
        return path.resolveSibling((Files.notExists(path) ? name : name.replaceFirst("\\.[^.]*$", "")) + extension);
    }
}
