package io.millrace.images;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ImageImporter;
import io.millrace.ReadOptions;
import io.millrace.schema.DataException;
import io.millrace.source.BadRecords;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * WebDataset's tar shards, or a folder of them, read in place. Files that follow each other and share their name up to
 * its first dot make a record, in which each extension is a column.
 */
public final class WebDatasetFormat implements Format {
    private static final int MAGIC_OFFSET = 257;
    private static final ByteBuffer MAGIC = ByteBuffer.wrap("ustar".getBytes(StandardCharsets.US_ASCII));
    private static final Pattern COMPRESSED = Pattern.compile("(?is).*\\.(tgz|tar\\.(gz|bz2|xz|zst))");

    /** For {@link java.util.ServiceLoader}. */
    public WebDatasetFormat() {}

    @Override
    public String name() {
        return "WebDataset";
    }

    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        if (Files.isDirectory(path)) {
            return parts(path, ReadOptions.defaults()).isEmpty() ? Match.NO : Match.LIKELY;
        }
        if (head.limit() >= MAGIC_OFFSET + MAGIC.limit()
                && head.slice(MAGIC_OFFSET, MAGIC.limit()).equals(MAGIC)) {
            return isShard(path) ? Match.CERTAIN : Match.LIKELY;
        }
        return isShard(path) || COMPRESSED.matcher(path.toString()).matches() ? Match.LIKELY : Match.NO;
    }

    @Override
    public Set<String> settings() {
        return ImageImporter.SETTINGS;
    }

    @Override
    public List<Path> parts(Path path, ReadOptions options) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.filter(WebDatasetFormat::isShard).sorted().toList();
        }
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        return open(List.of(new Input(path, this, Map.of())), path.toString(), options);
    }

    /** Reads all the shards as one, so that they agree on their columns and all bad records are named together. */
    @Override
    public Dataset open(List<Input> inputs, String name, ReadOptions options) throws IOException {
        List<Path> shards = new ArrayList<>();
        for (Input input : inputs) {
            if (!(input.format() instanceof WebDatasetFormat)) {
                return Format.super.open(inputs, name, options);
            }
            shards.addAll(Files.isDirectory(input.path()) ? parts(input.path(), options) : List.of(input.path()));
        }
        return read(name, shards, options);
    }

    private static Dataset read(String name, List<Path> shards, ReadOptions options) throws IOException {
        for (Path shard : shards) {
            if (COMPRESSED.matcher(shard.toString()).matches()) {
                throw new DataException(
                        shard + " is a compressed tar, which cannot be read in place; decompress it to a .tar file");
            }
        }
        BadRecords bad = options.badRecords(name);
        TarIndex index = TarIndex.of(name, shards, options.columns(), bad);
        Dataset files = Dataset.of(TarSource.open(name, shards, index, options.access()));
        return ImageImport.run(files, new BadImages(bad, index::describe), options);
    }

    private static boolean isShard(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.toLowerCase(Locale.ROOT).endsWith(".tar") && !name.startsWith(".");
    }
}
