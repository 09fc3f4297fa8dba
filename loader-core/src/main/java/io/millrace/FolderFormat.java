package io.millrace;

import io.millrace.internal.folder.FolderFiles;
import io.millrace.internal.folder.FolderSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder of {@code .mill} shards with a manifest. */
final class FolderFormat implements Format {
    @Override
    public String name() {
        return "dataset folder";
    }

    @Override
    public Match match(Path path, ByteBuffer head) {
        if (!Files.isDirectory(path)) {
            return Match.NO;
        }
        return FolderFiles.hasManifest(path) || FolderFiles.hasTraces(path) ? Match.CERTAIN : Match.NO;
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        return Dataset.of(FolderSource.open(path, options.access()));
    }
}
