package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Batch;
import io.millrace.Checkpoint;
import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Extent;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Manifest;
import io.millrace.Mix;
import io.millrace.ReadOptions;
import io.millrace.Windows;
import io.millrace.WriteOptions;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SameAsLocalTest extends Served {
    private interface Use {
        Object of(Dataset data) throws IOException;
    }

    @ParameterizedTest
    @CsvSource({
        "a.mill, 64, MAPPED",
        "a.mill, 4, MAPPED",
        "folder, 64, MAPPED",
        "folder, 4, MAPPED",
        "folder, 64, POSITIONAL"
    })
    void everyWayOfReadingGivesWhatLocalFilesGive(String name, int cacheMebibytes, Access access) throws IOException {
        if (name.equals("folder")) {
            Data.folder(served.resolve(name), 5, 1400);
        } else {
            Data.file(served.resolve(name), 7000, 1);
        }
        Map<String, Use> uses = new LinkedHashMap<>();
        uses.put("shuffled", data -> Data.epoch(Data.loader(data), 3));
        uses.put(
                "file order",
                data -> Data.epoch(Data.loader(data).shuffle(false).threads(1), 0));
        uses.put("a rank", data -> Data.epoch(Data.loader(data).rank(2, 3), 0));
        uses.put(
                "a budget",
                data -> Data.epoch(Data.loader(data).maxSamples(4000).poolSize(256), 0));
        uses.put(
                "a filter",
                data -> Data.epoch(Data.loader(data.where("label<3")).window(Extent.records(256)), 0));
        uses.put("a split", data -> Data.epoch(Data.loader(data.split(0.1, 1).train()), 0));
        uses.put("beside local data", data -> Data.epoch(Data.loader(Dataset.concat(List.of(local(name), data))), 0));
        uses.put("windows in a mix", data -> {
            Dataset ours = data.slice(0, 3000).windows(Windows.of("tokens", 64));
            Mix mix = Mix.of(ours, 1).and(local(name).slice(0, 100).windows(Windows.of("tokens", 64)), 1);
            return Data.epoch(Loader.builder(mix).window(Extent.records(512)).field("x", Field.int32("tokens")), 0);
        });
        uses.put("by id", data -> {
            try (Loader loader = Data.loader(data).build()) {
                return Data.hash(loader.batch(6999, 0, 3000, 3000, 12));
            }
        });
        uses.put("a copy", data -> {
            data.writeTo(cache.resolve("copy.mill"), WriteOptions.defaults().withReplace(true));
            return ByteBuffer.wrap(Files.readAllBytes(cache.resolve("copy.mill")))
                    .hashCode();
        });
        uses.put("a record", data -> data.record(4321).value("tokens").asByteBuffer());
        uses.put(
                "statistics",
                data -> List.of(
                        data.statistics("tokens"),
                        data.statistics("image", data.chunks().get(7))));
        uses.put("verify", Dataset::verify);

        Dataset local = local(name);
        for (Map.Entry<String, Use> use : uses.entrySet()) {
            ReadOptions fresh = options(cacheMebibytes)
                    .withCache(cache.resolve(use.getKey()))
                    .withAccess(access);
            assertThat(use.getValue().of(open(server.url(name), fresh)))
                    .as(use.getKey())
                    .isEqualTo(use.getValue().of(local));
        }
    }

    @Test
    void aLocalCheckpointResumesOnRemoteDataThatHasGrownSince() throws IOException {
        Data.folder(served.resolve("folder"), 3, 2000);
        List<Long> whole = Data.epoch(Data.loader(local("folder")), 0);
        Checkpoint checkpoint;
        try (Loader loader = Data.loader(local("folder")).build()) {
            loader.epoch(0, 30).iterator().next();
            checkpoint = loader.checkpoint();
        }
        Data.folder(served.resolve("folder"), 1, 500);
        assertThat(Data.epoch(Data.loader(remote("folder", 4)).resume(checkpoint), 0))
                .isEqualTo(whole.subList(31, whole.size()));
    }

    @Test
    void readsRecordsThatAreLargerThanTheCache() throws IOException {
        byte[] value = new byte[3 * Data.MIB];
        new Random(1).nextBytes(value);
        try (DatasetWriter writer =
                DatasetWriter.create(served.resolve("a.mill"), Schema.of(Column.of("x", ElementType.BYTES)))) {
            writer.column(0).put(value);
            writer.endRecord();
            writer.commit();
        }
        assertThat(remote("a.mill", 1).record(0).value("x").getBytes(0)).isEqualTo(value);
    }

    @Test
    void opensFilesWithNoRecordsAndWithLongHeadersAndFooters() throws IOException {
        Schema wide = Schema.of(IntStream.range(0, 3000)
                .mapToObj(i -> Column.of("column " + i, ElementType.FLOAT32))
                .toArray(Column[]::new));
        try (DatasetWriter writer = DatasetWriter.create(served.resolve("wide.mill"), wide)) {
            writer.commit();
        }
        Data.file(served.resolve("empty"), 0, 1);
        assertThat(remote("wide.mill", 4).schema()).isEqualTo(wide);
        assertThat(server.requests).hasSizeLessThan(12);
        assertThat(remote("empty", 4).verify()).isEmpty();
    }

    @Test
    void openingReadsTheManifestAndThenOnlyTheShardThatIsUsed() throws IOException {
        Data.folder(served.resolve("data.mill"), 4, 1000);
        Dataset data = remote("data.mill/", 64);
        assertThat(server.sent)
                .singleElement()
                .satisfies(sent -> assertThat(sent.file()).hasFileName(Manifest.FILE_NAME));

        server.sent.clear();
        data.record(2500).value("image");
        assertThat(server.sent.stream().map(Server.Sent::file).distinct()).hasSize(1);
        assertThat(server.sentBytes()).isLessThan(40_000);
    }

    @Test
    void aRankFetchesLittleMoreThanItsShare() throws IOException {
        long bytes = Files.size(Data.file(served.resolve("a.mill"), 40_000, 1));
        try (Loader loader = Data.loader(remote("a.mill", 13))
                .window(Extent.records(4096))
                .block(Extent.records(1024))
                .rank(1, 4)
                .build()) {
            long opening = server.sentBytes();
            Data.epoch(loader, 0);
            assertThat(server.sentBytes()).isBetween(bytes / 4, (long) (1.2 * bytes / 4));
            assertThat(loader.metrics().remote().fetchedBytes()).isEqualTo(server.sentBytes() - opening);
            assertThat(loader.metrics().remote().waited()).isPositive();
        }
    }

    @Test
    void theWindowOfAMixsRareSourceOutlastsManyOfTheOthers() throws IOException {
        Data.file(served.resolve("common.mill"), 12_000, 1);
        Path rare = Data.file(served.resolve("rare.mill"), 8000, 2);
        Mix mix = Mix.of(remote("common.mill", 6), 15).and(remote("rare.mill", 6), 1);
        LoaderBuilder builder = Loader.builder(mix).window(Extent.records(1024)).block(Extent.records(512));
        try (Loader loader = builder.batchSize(64)
                .threads(1)
                .field("x", Field.int32("tokens"))
                .build()) {
            Iterator<Batch> batches = loader.epoch(0).iterator();
            for (int step = 0; step < 450; step++) {
                batches.next();
                LockSupport.parkNanos(1_000_000);
            }
        }
        // Two windows have been used, and a third may have been read ahead.
        assertThat(server.sentBytes(rare)).isLessThan(Files.size(rare) * 3500 / 8000);
    }

    @Test
    void theNextEpochsFirstWindowIsFetchedBeforeItIsAskedFor() throws Exception {
        Path file = Data.file(served.resolve("a.mill"), 24_000, 1);
        Dataset local = local("a.mill");
        long id;
        try (Loader loader = Data.loader(local).batchSize(6000).build()) {
            Set<Long> early = Arrays.stream(loader.epoch(0).iterator().next().ids())
                    .boxed()
                    .collect(Collectors.toSet());
            id = Arrays.stream(loader.epoch(1).iterator().next().ids(), 0, 96)
                    .filter(early::contains)
                    .findFirst()
                    .orElseThrow();
        }
        long position = Files.readString(file, StandardCharsets.ISO_8859_1)
                .indexOf(StandardCharsets.ISO_8859_1
                        .decode(local.record(id).value("image").asByteBuffer())
                        .toString());
        Predicate<Server.Sent> hasIt = sent -> sent.start() <= position && position < sent.end();

        try (Loader loader = Data.loader(remote("a.mill", 4)).build()) {
            for (Batch batch : loader.epoch(0)) {
                if (batch.step() == 125) {
                    server.sent.clear();
                }
            }
            for (int waits = 0;
                    waits < 2000 && List.copyOf(server.sent).stream().noneMatch(hasIt);
                    waits++) {
                Thread.sleep(5);
            }
            assertThat(List.copyOf(server.sent)).anyMatch(hasIt);
        }
    }

    /** Answers take time here, as on a network. Instant ones would let the reader overtake the threads that it starts. */
    @Test
    void aPoolsLengthsComeInAFewRequestsForEachBlock() throws IOException {
        Data.file(served.resolve("a.mill"), 8000, 1);
        server.faults = request -> {
            LockSupport.parkNanos(40_000_000);
            return Server.Fault.NONE;
        };
        long[] ids = new Random(1).longs(3000, 0, 8000).toArray();
        Dataset data = remote("a.mill", 64);
        Spans.sizesOf(data.schema().column("tokens")).load(data.source(), 2, ids, 0, ids.length);

        assertThat(server.requests).hasSizeLessThan(4 * data.chunks().size());
    }

    /** Small blocks bring half as much again in the pages that they reach into. */
    @ParameterizedTest
    @CsvSource({"1024, 13, 1.1", "64, 13, 1.6", "64, 9, 1.7"})
    void readingAheadEvictsNothingThatASlowConsumerStillNeeds(int blockRecords, int cacheMebibytes, double most)
            throws IOException {
        long bytes = Files.size(Data.file(served.resolve("a.mill"), 30_000, 1));
        LoaderBuilder builder = Data.loader(remote("a.mill", cacheMebibytes))
                .window(Extent.records(4096))
                .block(Extent.records(blockRecords));
        try (Loader loader = builder.build()) {
            loader.epoch(0).forEach(batch -> LockSupport.parkNanos(1_000_000));
        }
        assertThat(server.sentBytes()).isBetween(bytes - 100_000, (long) (most * bytes));
    }
}
