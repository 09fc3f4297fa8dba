package io.millrace.internal.folder;

import io.millrace.internal.mill.FileLayout;
import io.millrace.internal.mill.MillSource;
import io.millrace.internal.scan.Ranges;
import io.millrace.schema.DataException;
import io.millrace.source.ShardEntry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.agrona.CloseHelper;

/** A folder's shards, each opened and checked against the manifest on first use. For many threads. */
final class Shards implements Closeable {
    /** Opening a shard takes at least as long as checking this much. */
    private static final int OPENING_BYTES = 64 << 10;

    private final String folder;
    private final Contents contents;
    private final FileLayout layouts;
    private final FolderSource.Opener opener;
    private final AtomicReferenceArray<MillSource> opened;
    private volatile boolean closed;

    Shards(String folder, Contents contents, FolderSource.Opener opener) {
        this.folder = folder;
        this.contents = contents;
        this.opener = opener;
        layouts = FileLayout.of(contents.schema());
        opened = new AtomicReferenceArray<>(contents.shards().size());
    }

    FileLayout layouts() {
        return layouts;
    }

    /** Finds a missing shard now rather than hours into a run, at the cost of one listing. */
    static void checkPresent(Path folder, Contents contents) throws IOException {
        Set<String> present = Set.copyOf(FolderFiles.visible(folder));
        for (ShardEntry shard : contents.shards()) {
            // A network file system's listing can lag behind its files.
            if (!present.contains(shard.name()) && !Files.exists(folder.resolve(shard.name()))) {
                throw missing(folder.resolve(shard.name()).toString());
            }
        }
    }

    MillSource get(int index) throws IOException {
        MillSource shard = opened.get(index);
        return shard != null ? shard : openOnce(index);
    }

    /** Verifies the first {@code count} shards. Small ones go side by side, and a large one uses all cores itself. */
    void verify(int count, Consumer<String> damage) throws IOException {
        for (int next = 0; next < count; ) {
            int first = next;
            long bytes = weight(next++);
            while (weight(first) <= Ranges.BYTES && next < count && weight(next) <= Ranges.BYTES) {
                bytes += weight(next++);
            }
            long step = Math.max(1, (long) Ranges.BYTES * (next - first) / bytes);
            Ranges.Work<List<String>> work = (from, to) -> damageIn(first + (int) from, first + (int) to);
            Ranges.run(folder, next - first, step, () -> work, found -> found.forEach(damage));
        }
    }

    @Override
    public void close() throws IOException {
        closed = true;
        for (int index = 0; index < opened.length(); index++) {
            MillSource shard = opened.getAndSet(index, null);
            if (shard != null) {
                shard.close();
            }
        }
    }

    private long weight(int index) {
        return contents.shards().get(index).valueBytes() + OPENING_BYTES;
    }

    private List<String> damageIn(int from, int to) throws IOException {
        List<String> found = new ArrayList<>();
        for (int index = from; index < to; index++) {
            try {
                get(index).verify(found::add);
            } catch (DataException e) {
                found.add(String.valueOf(e.getMessage()));
            }
        }
        return found;
    }

    /** Threads open different shards side by side, and wait for each other on the same one. */
    private MillSource openOnce(int index) throws IOException {
        synchronized (contents.shards().get(index)) {
            MillSource shard = opened.get(index);
            if (shard == null && !closed) {
                shard = open(index);
                opened.set(index, shard);
            }
            if (shard == null || closed) {
                CloseHelper.close(opened.getAndSet(index, null));
                throw new IllegalStateException(folder + " is closed");
            }
            return shard;
        }
    }

    private MillSource open(int index) throws IOException {
        ShardEntry listed = contents.shards().get(index);
        MillSource shard;
        try {
            shard = opener.open(listed.name());
        } catch (NoSuchFileException e) {
            throw missing(e.getFile());
        }
        Optional<String> difference = contents.difference(shard.schema());
        if (difference.isPresent() || !Contents.entry(listed.name(), shard).equals(listed)) {
            shard.close();
            throw new DataException(shard.name() + " is not the shard that the manifest lists: "
                    + difference.orElse(
                            shard.size() == listed.records()
                                    ? "its checksums differ"
                                    : "it has " + shard.size() + " records instead of " + listed.records())
                    + "; it was replaced or swapped, so restore it from a copy");
        }
        return shard.sharing(layouts);
    }

    private static DataException missing(String shard) {
        return new DataException(shard + " is listed in the manifest but missing; restore it from a copy, or run"
                + " `millrace recover` on the folder");
    }
}
