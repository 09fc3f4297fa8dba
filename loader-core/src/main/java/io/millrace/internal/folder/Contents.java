package io.millrace.internal.folder;

import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.mill.MillSource;
import io.millrace.schema.Agreement;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.schema.Remedy;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.RemoteFile;
import io.millrace.source.ShardEntry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a manifest says.
 *
 * @param statistics of each column, over all shards
 */
public record Contents(Schema schema, List<Statistics> statistics, List<ShardEntry> shards) {
    public static final String FILE_NAME = "manifest.millrace";

    private static final int USUAL_BYTES = 1 << 20;

    public Contents {
        Set<String> names = new HashSet<>();
        long records = 0;
        for (ShardEntry shard : shards) {
            records += shard.records();
            if (!names.add(shard.name())) {
                throw new IllegalArgumentException("the shard " + shard.name() + " is listed twice");
            }
            if (records > Limits.RECORDS) {
                throw new IllegalArgumentException("the shards exceed the limit of " + Limits.RECORDS + " records");
            }
        }
    }

    public static Contents empty(Schema schema) {
        return new Contents(schema, Collections.nCopies(schema.columns().size(), Statistics.EMPTY), List.of());
    }

    /** Reads a folder's manifest. */
    public static Contents read(Path folder) throws IOException {
        Path path = folder.resolve(FILE_NAME);
        if (!Files.isRegularFile(path)) {
            throw new DataException(folder + " has no " + FILE_NAME + "; if its first append did not finish, run that"
                    + " again, or else restore the manifest from a copy or run `millrace recover` on the folder");
        }
        checkSize(path.toString(), Files.size(path));
        return ManifestCodec.decode(Files.readAllBytes(path), path.toString());
    }

    /** Fetches a remote folder's manifest. */
    public static Contents read(RemoteFile folder) throws IOException {
        RemoteFile file = folder.resolve(FILE_NAME);
        return Fetcher.untilIntact(() -> {
            ByteBuffer start = ByteBuffer.allocate(USUAL_BYTES);
            long size = file.read(0, start);
            checkSize(file.name(), size);
            ByteBuffer whole = ByteBuffer.allocate((int) size).put(start.flip());
            if (whole.hasRemaining()) {
                file.read(whole.position(), whole);
            }
            return ManifestCodec.decode(whole.array(), file.name());
        });
    }

    public static ShardEntry entry(String name, MillSource file) {
        return new ShardEntry(name, file.size(), file.valueBytes(), file.fingerprint());
    }

    /** Merges two lists of statistics, column by column. */
    public static List<Statistics> merge(List<Statistics> one, List<Statistics> other) {
        return IntStream.range(0, one.size())
                .mapToObj(column -> one.get(column).merge(other.get(column)))
                .toList();
    }

    /** Refuses records that cannot be added. Messages call them {@code what}. */
    public void checkAccepts(Schema other, String what) throws DataException {
        Optional<Agreement.Difference> difference =
                Agreement.difference(schema, other).or(() -> otherBreaks(other));
        if (difference.isPresent()) {
            Remedy remedy = difference.get().remedy();
            throw new DataException("the folder's schema differs from that of " + what + ": " + difference.get() + "; "
                            + remedy + ", or use another folder")
                    .proposing(remedy);
        }
    }

    /** Tells why a stored shard is not one of this folder's. */
    public Optional<String> difference(Schema shard) {
        return Agreement.differenceApartFromUnits(schema, shard)
                .or(() -> otherBreaks(shard))
                .map(Agreement.Difference::description);
    }

    private static void checkSize(String name, long bytes) throws DataException {
        if (bytes > ManifestCodec.MAX_BYTES) {
            throw new DataException(name + " is past the limit of 512 MiB for a manifest; restore it from a copy");
        }
    }

    /** Shards share their layouts, so histograms must agree as well. */
    private Optional<Agreement.Difference> otherBreaks(Schema other) {
        return schema.columns().stream()
                .filter(column -> !column.histogramBreaks()
                        .equals(other.column(column.name()).histogramBreaks()))
                .findFirst()
                .map(column -> new Agreement.Difference(
                        "column \"" + column.name() + "\" has other histogram breaks", Remedy.MATCH_COLUMNS));
    }
}
