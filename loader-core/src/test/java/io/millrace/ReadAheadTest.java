package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What reading ahead asks a source for. The source only claims to be large, and has nothing to read. */
class ReadAheadTest {
    private static final int RECORD_BYTES = 1 << 20;

    @TempDir
    Path folder;

    private final Map<Long, Integer> timesAsked = new ConcurrentHashMap<>();

    @Test
    void asksForDataWithinTheWindowOnce() throws IOException {
        try (Loader loader = Loader.builder(claiming(1000, () -> {})).build()) {
            Samples.ids(loader.epoch(0));
            Samples.ids(loader.epoch(1));
        }
        assertThat(timesAsked)
                .hasSize(1000)
                .allSatisfy((id, times) -> assertThat(times).isOne());
    }

    @Test
    void asksForARanksOwnBlocksOneWindowAhead() throws IOException {
        try (Loader loader = Loader.builder(claiming(20_000, () -> {}))
                .window(Extent.records(1024))
                .block(Extent.records(4))
                .batchSize(64)
                .rank(1, 4)
                .build()) {
            Set<Long> delivered = new HashSet<>();
            for (Batch batch : loader.epoch(0)) {
                LongStream.of(batch.ids()).forEach(delivered::add);
                if (batch.step() == 0) {
                    assertThat(timesAsked.keySet()).containsAll(delivered).hasSizeLessThan(2000);
                }
            }
            // On a busy machine, some steps overtake the readers.
            assertThat(timesAsked.keySet()).isSubsetOf(delivered).hasSizeGreaterThan(2000);
            assertThat(delivered).hasSize(5000);
        }
    }

    @Test
    void sparesAHugeFileOfWhichOneNarrowColumnIsUsed() throws IOException {
        try (Loader loader =
                Loader.builder(claiming(1_500_000, () -> {}).select("label")).build()) {
            assertThat(loader.epoch(0).iterator().next().size()).isEqualTo(256);
        }
        assertThat(timesAsked).isEmpty();
    }

    @Test
    void aStepDoesNotWaitForAWindowThatIsSlowToCome() throws IOException {
        CompletableFuture<Void> disk = new CompletableFuture<>();
        try (Loader loader = Loader.builder(claiming(20_000, disk::join)).build()) {
            try {
                assertThat(Samples.flatIds(loader.epoch(0))).hasSize(20_000);
                assertThat(timesAsked).isEmpty();
            } finally {
                disk.complete(null);
            }
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void readsAFileOnceThoughTheKernelDoesNotSayWhatIsCached() throws IOException {
        Path path = Files.write(folder.resolve("bytes"), new byte[32 << 20]);
        try (DataFile file = DataFile.open(path, Access.POSITIONAL)) {
            long before = bytesRead();
            for (int epoch = 0; epoch < 10; epoch++) {
                file.readAhead(0, file.size());
            }
            assertThat(bytesRead() - before).isBetween(file.size(), 3 * file.size());
        }
    }

    private static long bytesRead() throws IOException {
        return Long.parseLong(
                Files.readAllLines(Path.of("/proc/thread-self/io")).get(0).replace("rchar: ", ""));
    }

    private Dataset claiming(long records, Runnable reading) {
        return Dataset.of(new Source() {
            @Override
            public String name() {
                return "large";
            }

            @Override
            public Schema schema() {
                return Schema.of(
                        Column.of("image", ElementType.UINT8, RECORD_BYTES), Column.of("label", ElementType.UINT8));
            }

            @Override
            public long size() {
                return records;
            }

            @Override
            public long fingerprint() {
                return records;
            }

            @Override
            public void locate(int column, Spans spans, int from, int to) {
                throw new AssertionError("no field reads a value");
            }

            @Override
            public void readAhead(long from, long to) {
                reading.run();
                LongStream.range(from, to).forEach(id -> timesAsked.merge(id, 1, Integer::sum));
            }

            @Override
            public void close() {}
        });
    }
}
