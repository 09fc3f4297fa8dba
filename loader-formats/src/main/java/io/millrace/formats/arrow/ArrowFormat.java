package io.millrace.formats.arrow;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.internal.ipc.Framing;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TableFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Arrow's IPC files and streams, and so Feather and Hugging Face's datasets. A row is a record. */
@SuppressWarnings("exports") // It is public only for the service loader.
public final class ArrowFormat implements TableFormat {
    static final String NAME = "Arrow";

    /** For the service loader. */
    public ArrowFormat() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        if (Framing.startsFile(head)) {
            return Match.CERTAIN;
        }
        boolean named = head.hasRemaining() && path.toString().matches("(?is).*\\.(arrows?|feather|ipc)");
        return named || Framing.startsStream(head) || SavedFolder.recognizes(path) ? Match.LIKELY : Match.NO;
    }

    @Override
    public Set<String> settings() {
        return Request.settings();
    }

    @Override
    public List<Path> parts(Path path, ReadOptions options) throws IOException {
        return Files.isDirectory(path) ? SavedFolder.files(path) : List.of();
    }

    @Override
    public Dataset open(List<Input> inputs, String name, ReadOptions options) throws IOException {
        List<Input> files = new ArrayList<>();
        for (Input input : inputs) {
            boolean isSaved = input.format() instanceof ArrowFormat && Files.isDirectory(input.path());
            for (Path file : isSaved ? SavedFolder.files(input.path()) : List.of(input.path())) {
                files.add(new Input(file, input.format(), input.partition()));
            }
        }
        return files.stream().allMatch(file -> file.format() instanceof ArrowFormat)
                ? ArrowFiles.open(files, name, options)
                : TableFormat.super.open(files, name, options);
    }

    @Override
    public Table table(Request request, @Nullable Table first) throws IOException {
        ArrowFile file = ArrowFile.open(request);
        try {
            return file.table(request, file);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public Optional<String> writtenExtension() {
        return Optional.of(".arrow");
    }

    @Override
    public void write(Dataset data, Path path, WriteOptions options) throws IOException {
        Export.write(data, path, options);
    }
}
