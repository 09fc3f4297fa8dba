package io.millrace.internal.folder;

import io.millrace.internal.mill.MillSource;
import io.millrace.internal.view.Parts;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import io.millrace.source.Fingerprint;
import io.millrace.source.RangeIndex;
import io.millrace.source.ShardEntry;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The records of a folder's first shards: all that its manifest listed on opening, or fewer {@linkplain #asOf before}. */
public final class FolderSource implements Source {
    private static final int SMALL_SHARD_BYTES = 128 << 10;

    private final String name;
    private final Contents contents;
    private final Shards shards;
    private final List<ShardEntry> listed;
    private final Parts parts;

    // An earlier state has to merge its shards' own, on first use.
    private volatile @Nullable List<Statistics> statistics;

    /** Opens a shard by its name in the folder. */
    public interface Opener {
        MillSource open(String shard) throws IOException;
    }

    private FolderSource(String name, Contents contents, Shards shards, int count) {
        this.name = name;
        this.contents = contents;
        this.shards = shards;
        listed = contents.shards().subList(0, count);
        parts = new Parts(listed.stream().mapToLong(ShardEntry::records).toArray(), shards::get);

        statistics = isCurrent() ? contents.statistics() : null;
    }

    /** Reads the manifest, and no shard. */
    public static Source open(Path folder, Access access) throws IOException {
        Contents contents = Contents.read(folder);
        Shards.checkPresent(folder, contents);
        return of(folder.toString(), contents, shard -> {
            Path path = folder.resolve(shard);
            return MillSource.open(DataFile.openShard(path, access), path.toString());
        });
    }

    /** Takes a folder that is kept anywhere, and that messages call {@code name}. */
    public static FolderSource of(String name, Contents contents, Opener opener) {
        return new FolderSource(
                name,
                contents,
                new Shards(name, contents, opener),
                contents.shards().size());
    }

    /** Tells whether it has all the shards that the manifest lists. */
    public boolean isCurrent() {
        return listed.size() == contents.shards().size();
    }

    /** Returns the records of each shard. */
    public RangeIndex shardRecords() {
        return parts.records();
    }

    /** Returns a shard, which it opens on first use. */
    public MillSource shard(int index) throws IOException {
        return shards.get(index);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return contents.schema();
    }

    @Override
    public long size() {
        return parts.size();
    }

    @Override
    public long fingerprint() {
        Fingerprint hash = new Fingerprint().add("folder").add(schema().toString());
        listed.forEach(shard -> hash.add(shard.fingerprint()));
        return hash.value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        parts.locate(this, column, spans, from, to);
    }

    @Override
    public long runEnd(int column, long id) throws IOException {
        return parts.runEnd(column, id);
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return shards.layouts().rows().distance(column, other);
    }

    @Override
    public double meanRecordBytes() {
        return (double) listed.stream().mapToLong(ShardEntry::valueBytes).sum() / (double) Math.max(size(), 1);
    }

    @Override
    public RangeIndex chunks() throws IOException {
        return parts.chunks();
    }

    @Override
    public Optional<Statistics> statistics(int column) throws IOException {
        List<Statistics> known = statistics;
        if (known == null) {
            known = Contents.empty(schema()).statistics();
            for (int shard = 0; shard < listed.size(); shard++) {
                known = Contents.merge(known, shards.get(shard).allStatistics());
            }
            statistics = known;
        }
        return schema().column(column).isEncoded() ? Optional.empty() : Optional.of(known.get(column));
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        return parts.statistics(column, chunk);
    }

    @Override
    public boolean marksMissing(int column) {
        return contents.statistics().get(column).missing() > 0;
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        // A page fault reads a small shard whole, and opening them all ahead would only delay the first batch.
        if (meanRecordBytes() * (double) size() >= (double) SMALL_SHARD_BYTES * listed.size()) {
            parts.readAhead(from, to);
        }
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        shards.verify(listed.size(), damage);
    }

    @Override
    public boolean verifies(int column) {
        return shards.layouts().rows().isFixed(column);
    }

    @Override
    public void shardCounts(IntConsumer counts) {
        counts.accept(listed.size());
    }

    /** A count that this folder never had leaves it as it is, which the fingerprint then shows. */
    @Override
    public Source asOf(IntSupplier shardCounts) {
        int count = shardCounts.getAsInt();
        return count < 0 || count >= listed.size() ? this : new FolderSource(name, contents, shards, count);
    }

    @Override
    public void close() throws IOException {
        shards.close();
        parts.clear();
    }
}
