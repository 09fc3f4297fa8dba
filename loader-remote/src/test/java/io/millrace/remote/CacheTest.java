package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.Loader;
import io.millrace.Metrics;
import io.millrace.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest extends Served {
    @Test
    void staysWithinItsSizeAndIsItsOwnersAlone() throws IOException {
        Data.folder(served.resolve("folder"), 4, 5000);
        try (Loader loader = Data.loader(remote("folder", 3)).build()) {
            for (Batch batch : loader.epoch(0)) {
                assertThat(Data.bytes(cache))
                        .as("at step %d", batch.step())
                        .isLessThanOrEqualTo(3 * Data.MIB + 100_000);
            }
        }
        assertThat(Data.bytes(cache)).isBetween(2L * Data.MIB, 3L * Data.MIB);
        for (Path file : Data.files(cache)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.getParent())))
                    .isEqualTo("rwx------");
        }
    }

    @Test
    void laterEpochsAndLaterRunsFetchNoRecordsIfItHoldsThemAll() throws IOException {
        long bytes = Files.size(Data.file(served.resolve("a.mill"), 3000, 1));
        try (Dataset data = remote("a.mill", 4);
                Loader loader = Data.loader(data).window(Extent.ALL).build()) {
            Data.epoch(loader, 0);
            Metrics first = loader.metrics();
            Data.epoch(loader, 1);
            assertThat(first.remote().fetchedBytes()).isBetween(bytes - 4096, bytes);
            assertThat(loader.metrics().since(first).remote().fetchedBytes()).isZero();
            assertThat(loader.metrics().since(first).remote().cacheHitBytes())
                    .isBetween(bytes * 9 / 10, bytes * 11 / 10);
        }
        Dataset again = remote("a.mill", 4);
        server.sent.clear();
        assertSameEpoch(again, "a.mill");
        assertThat(server.sent).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 64})
    void aBadRangeIsFetchedAgain(int cacheMebibytes) throws IOException {
        Data.file(served.resolve("a.mill"), 6000, 1);
        try (Dataset data = remote("a.mill", cacheMebibytes)) {
            Data.epoch(Data.loader(data.slice(0, 1000)), 0);
        }
        for (Path file : Data.files(cache)) {
            for (long position = 0; Files.size(file) > 1000 && position < Files.size(file) - 10_000; position += 1009) {
                Data.flipBit(file, position);
            }
        }
        assertSameEpoch(remote("a.mill", cacheMebibytes), "a.mill");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 70_000})
    void outlastsALossOfPowerThatCutsItsFiles(int keptBytes) throws IOException {
        Data.file(served.resolve("a.mill"), 6000, 1);
        for (int cacheMebibytes : new int[] {4, 64}) {
            try (Dataset data = remote("a.mill", cacheMebibytes)) {
                Data.epoch(Data.loader(data), 0);
            }
            for (Path file : Data.files(cache)) {
                try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                    channel.truncate(keptBytes);
                }
            }
            try (Dataset data = remote("a.mill", cacheMebibytes)) {
                assertSameEpoch(data, "a.mill");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2000, 6000})
    void oneTooSmallForTheWindowIsRefusedAtTheStartWithASizeThatWorks(int windowRecords) throws IOException {
        Data.folder(served.resolve("folder"), 2, 3000);
        Dataset data = remote("folder", 2);
        server.requests.clear();
        String message = catchThrowable(Data.loader(data).window(Extent.records(windowRecords))::build)
                .getMessage();
        assertThat(message).startsWith("the cache of 2 MiB is too small for " + server.url("folder"));
        assertThat(server.requests).isEmpty();

        int needed = Integer.parseInt(message.replaceAll(".* size of (\\d+)MiB.*", "$1"));
        assertThat(needed).isLessThan(8);
        assertThat(Data.epoch(Data.loader(remote("folder", needed)).window(Extent.records(windowRecords)), 0))
                .hasSize(63);
    }

    @Test
    void oneForPackingNeedsRoomForOnePoolAndSaysSo() throws IOException {
        Data.file(served.resolve("a.mill"), 20_000, 1);

        assertThatThrownBy(Data.loader(remote("a.mill", 4)).maxSamples(4000).poolSize(4096)::build)
                .hasMessageContaining("a cache size of 6MiB, or else a smaller pool");
        assertThat(Data.epoch(Data.loader(remote("a.mill", 6)).maxSamples(4000).poolSize(4096), 0))
                .isEqualTo(
                        Data.epoch(Data.loader(local("a.mill")).maxSamples(4000).poolSize(4096), 0));
    }

    @Test
    void evictionChangesNothingThatIsBeingRead() throws IOException {
        Data.file(served.resolve("small.mill"), 1000, 1);
        Data.file(served.resolve("large.mill"), 12_000, 2);
        Value ofCopy = remote("small.mill", 5).record(7).value("image");
        Value ofLog = remote("large.mill", 5).record(7).value("image");
        Data.epoch(Data.loader(remote("large.mill", 5)), 0);

        assertThat(numbers(ofCopy))
                .isEqualTo(numbers(local("small.mill").record(7).value("image")));
        assertThat(numbers(ofLog))
                .isEqualTo(numbers(local("large.mill").record(7).value("image")));
        assertThat(Data.bytes(cache)).isLessThanOrEqualTo(5 * Data.MIB);
    }

    @Test
    void aClosedDatasetMakesWayUnlessARawBufferStillShowsIt() throws IOException {
        for (String name : List.of("raw.mill", "a.mill", "b.mill")) {
            Data.file(served.resolve(name), 2000, name.length());
        }
        ByteBuffer raw;
        try (Dataset data = remote("raw.mill", 5)) {
            raw = data.record(7).value("image").asByteBuffer();
        }
        Value expired;
        try (Dataset data = remote("a.mill", 5)) {
            expired = data.record(7).value("image");
        }
        assertSameEpoch(remote("b.mill", 5), "b.mill");

        assertThat(Data.files(cache))
                .filteredOn(file -> file.getFileName().toString().matches("(copy|log)-.*"))
                .hasSize(2);
        assertThat(raw).isEqualTo(local("raw.mill").record(7).value("image").asByteBuffer());
        assertThatThrownBy(() -> expired.getInt(0)).hasMessageContaining("closed");
    }

    @Test
    void evictionFreesTheDiskThoughTheFileIsStillOpen() throws IOException {
        Data.file(served.resolve("a.mill"), 8000, 1);
        Dataset data = remote("a.mill", 4);
        data.record(7).value("image");
        Path segment = Data.files(cache).stream()
                .filter(file -> file.toString().contains("log-"))
                .findFirst()
                .orElseThrow();
        try (InputStream held = Files.newInputStream(segment)) {
            Data.epoch(Data.loader(data), 0);
            assertThat(segment).doesNotExist();
            assertThat(held.readAllBytes()).containsOnly(0);
        }
    }

    @Test
    void manyThreadsGetRightValuesWhileTheyEvictEachOthersRanges() throws Exception {
        Data.file(served.resolve("a.mill"), 6000, 1);
        try (Loader remote = Data.loader(remote("a.mill", 1)).shuffle(false).build();
                Loader local = Data.loader(local("a.mill")).build()) {
            ExecutorService threads = Executors.newFixedThreadPool(6);
            List<Future<?>> results = new ArrayList<>();
            for (int seed = 0; seed < 150; seed++) {
                long[] ids = new Random(seed).longs(8, 0, 6000).toArray();
                results.add(threads.submit(
                        () -> assertThat(Data.hash(remote.batch(ids))).isEqualTo(Data.hash(local.batch(ids)))));
            }
            threads.shutdown();
            for (Future<?> result : results) {
                result.get();
            }
        }
    }

    @Test
    void aLinkInThePlaceOfItsFolderIsRefused() throws IOException {
        Data.file(served.resolve("a.mill"), 10, 1);
        Files.createSymbolicLink(
                cache.resolve("millrace-cache-" + Files.getOwner(cache).getName()), served);
        assertThatThrownBy(() -> remote("a.mill", 4)).hasMessageContaining("is not a folder that belongs to");
    }

    @Test
    void deletingItFailsThoseWhoUseItAndNotThoseWhoComeLater() throws IOException {
        Data.file(served.resolve("a.mill"), 8000, 1);
        Dataset data = remote("a.mill", 4);
        data.record(7).value("image");
        for (Path file : Data.files(cache)) {
            Files.delete(file);
        }
        assertSameEpoch(remote("a.mill", 4), "a.mill");
        assertThatThrownBy(() -> data.record(5000).value("image")).hasMessageContaining("was deleted while in use");
    }

    private static int[] numbers(Value value) {
        return IntStream.range(0, value.count()).map(value::getInt).toArray();
    }
}
