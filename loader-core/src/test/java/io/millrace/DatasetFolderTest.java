package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import io.millrace.source.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetFolderTest {
    private static final Schema NUMBERS = Schema.of(Column.of("n", ElementType.INT64));

    @TempDir
    Path root;

    private Path folder;

    @BeforeEach
    void nameTheFolder() {
        folder = root.resolve("data");
    }

    /** Appends shards of {@link EveryKind} that end at the given ids. */
    static void append(Path folder, int first, int... ends) throws IOException {
        int id = first;
        for (int end : ends) {
            try (DatasetWriter writer = DatasetFolder.append(
                    folder, EveryKind.SCHEMA, WriteOptions.defaults().withChunkBytes(2000))) {
                for (; id < end; id++) {
                    EveryKind.put(writer, id);
                }
                writer.commit();
            }
        }
    }

    static Path shard(Path folder, int index) throws IOException {
        return folder.resolve(DatasetFolder.manifest(folder).shards().get(index).name());
    }

    private static void appendNumber(Path folder, long number) throws IOException {
        try (DatasetWriter writer = DatasetFolder.append(folder, NUMBERS)) {
            writer.column("n").put(number);
            writer.endRecord();
            writer.commit();
        }
    }

    private Process startAppender() throws IOException {
        Process other = new Jvm(Appender.class).start(folder);
        Jvm.await(other.inputReader(), "ready");
        return other;
    }

    private static void checkAll(Dataset data, int records) throws IOException {
        assertThat(data.size()).isEqualTo(records);
        for (Cursor cursor = data.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
            EveryKind.check(cursor);
        }
    }

    @ParameterizedTest
    @EnumSource(Access.class)
    void readsLikeOneFileWithEmptyShardsAnywhere(Access access) throws IOException {
        append(folder, 0, 0, 40, 40, 41, 150, 150);
        try (Dataset data = Dataset.open(folder, ReadOptions.defaults().withAccess(access));
                Dataset file = Dataset.open(EveryKind.write(root.resolve("one.mill"), 150, 2000))) {
            checkAll(data, 150);
            data.source().readAhead(0, 150);
            assertThat(data.schema()).isEqualTo(file.schema());
            assertThat(data.statistics("image")).isEqualTo(file.statistics("image"));
            assertThat(data.source().meanRecordBytes()).isEqualTo(file.source().meanRecordBytes());
            assertThat(data.verify()).isEmpty();
            for (Dataset.Chunk chunk : data.chunks()) {
                Dataset same = file.slice(chunk.firstRecord(), chunk.firstRecord() + chunk.records());
                assertThat(data.statistics("tokens", chunk)).contains(same.statistics("tokens"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void refusesAShardThatWouldMakeANumberStandForMissingValues(boolean missingFirst, @TempDir Path grown)
            throws IOException {
        Schema schema = Schema.of(Column.of("n", ElementType.UINT8));
        DatasetWriter missing = DatasetFolder.append(grown, schema);
        missing.column(0).putMissing();
        missing.endRecord();
        DatasetWriter plain = DatasetFolder.append(grown, schema);
        plain.column(0).put(255);
        plain.endRecord();
        try (missing;
                plain) {
            (missingFirst ? missing : plain).commit();
            assertThatThrownBy((missingFirst ? plain : missing)::commit)
                    .hasMessageContaining("has missing values, and also the number 255");
        }
        assertThat(DatasetFolder.manifest(grown).shards()).hasSize(1);
    }

    @Test
    void concatenatedFilesReadLikeTheirFolder() throws IOException {
        append(folder, 0, 30, 30, 90);
        try (Dataset first = Dataset.open(shard(folder, 0));
                Dataset empty = Dataset.open(shard(folder, 1));
                Dataset last = Dataset.open(shard(folder, 2))) {
            checkAll(Dataset.concat(List.of(first, empty, last)), 90);
        }
    }

    @Test
    void aReaderKeepsItsSnapshotAndALaterOneCanGoBackToIt() throws IOException {
        append(folder, 0, 20, 50);
        try (Dataset before = Dataset.open(folder)) {
            append(folder, 50, 80);
            checkAll(before, 50);
            try (Dataset after = Dataset.open(folder)) {
                checkAll(after, 80);
                Source earlier = after.source().asOf(() -> 2);
                assertThat(earlier.fingerprint())
                        .isEqualTo(before.source().fingerprint())
                        .isNotEqualTo(after.source().fingerprint());
                assertThat(earlier.statistics(12)).isEqualTo(before.source().statistics(12));
                checkAll(Dataset.of(earlier), 50);
            }
        }
    }

    @Test
    void anotherSchemaIsRefusedBeforeWritingOrWhenItLosesARace() throws IOException {
        try (DatasetWriter late = DatasetFolder.append(folder, EveryKind.SCHEMA)) {
            appendNumber(folder, 1);
            assertThatThrownBy(late::commit)
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("the columns are (n)");
        }
        assertThatThrownBy(() -> DatasetFolder.append(folder, Schema.of(Column.of("n", ElementType.INT32))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("column \"n\" is int64 in one and int32 in the other");
        assertThat(folder.toFile().list((parent, name) -> !name.startsWith(".manifest")))
                .hasSize(2);
    }

    @Test
    void leftoversOfAFirstAppendDoNotBlockButALostManifestDoes() throws IOException {
        DatasetFolder.append(folder, EveryKind.SCHEMA).abort();
        EveryKind.write(folder.resolve(Manifest.newShardName()), 3, 2000);
        appendNumber(folder, 7);
        try (Dataset data = Dataset.open(folder)) {
            assertThat(data.size()).isEqualTo(1);
        }

        Files.delete(folder.resolve(Manifest.FILE_NAME));

        assertThatThrownBy(() -> appendNumber(folder, 8)).hasMessageContaining("holds files but no manifest.millrace");
        assertThatThrownBy(() -> Dataset.open(folder)).hasMessageContaining("has no manifest.millrace");
    }

    @Test
    void threadsAndProcessesThatAppendAtOnceLoseNothing() throws Exception {
        Process other = startAppender();
        Appender.appendInThreads(folder, 100);

        assertThat(other.waitFor())
                .as(() -> other.inputReader().lines().toList().toString())
                .isZero();
        try (Dataset data = Dataset.open(folder)) {
            assertThat(LongStream.range(0, data.size())
                            .map(id -> data.record(id).value("n").getLong(0))
                            .sorted()
                            .toArray())
                    .isEqualTo(LongStream.concat(LongStream.range(0, 20), LongStream.range(100, 120))
                            .toArray());
        }
    }

    @Test
    void anAppenderKilledAtWorkLeavesTheFolderWholeAndUnlocked() throws Exception {
        Process other = startAppender();
        while (other.isAlive() && !Files.exists(folder.resolve(Manifest.FILE_NAME))) {
            Thread.sleep(1);
        }
        other.destroyForcibly().waitFor();

        appendNumber(folder, 500);

        try (Dataset data = Dataset.open(folder)) {
            assertThat(data.verify()).isEmpty();
            assertThat(Tables.values(data, "n"))
                    .hasSizeGreaterThan(1)
                    .doesNotHaveDuplicates()
                    .endsWith(500);
        }
    }

    @Test
    void aCheckpointFinishesItsEpochOnTheShardsThatItBeganWith() throws IOException {
        append(folder, 0, 40, 100);
        List<long[]> unbroken = new ArrayList<>();
        Checkpoint checkpoint = null;
        try (Dataset data = Dataset.open(folder);
                Loader loader =
                        Loader.builder(data.split(0.1, 1).train()).batchSize(10).build()) {
            for (Batch batch : loader.epoch(0)) {
                unbroken.add(batch.ids());
                checkpoint = unbroken.size() == 4 ? loader.checkpoint() : checkpoint;
            }
        }
        append(folder, 100, 200);

        List<long[]> resumed = new ArrayList<>(unbroken.subList(0, 4));
        try (Dataset data = Dataset.open(folder);
                Loader loader = Loader.builder(data.split(0.1, 1).train())
                        .batchSize(10)
                        .resume(checkpoint)
                        .build()) {
            loader.epoch(0).forEach(batch -> resumed.add(batch.ids()));
            assertThat(resumed).containsExactlyElementsOf(unbroken);
            assertThat(loader.steps(1)).isEqualTo(18);
        }
    }

    @Test
    void aBadShardIsNamed() throws IOException {
        append(folder, 0, 30, 60, 90, 120, 150);
        byte[] cut = Files.readAllBytes(shard(folder, 0));
        Files.write(shard(folder, 0), Arrays.copyOf(cut, cut.length - 1));
        byte[] altered = Files.readAllBytes(shard(folder, 1));
        altered[altered.length / 2] ^= 1;
        Files.write(shard(folder, 1), altered);
        Files.copy(shard(folder, 4), shard(folder, 2), StandardCopyOption.REPLACE_EXISTING);

        try (Dataset data = Dataset.open(folder)) {
            Files.delete(shard(folder, 3));
            List<String> damage = data.verify();
            assertThat(damage).hasSize(4);
            assertThat(damage.get(0)).startsWith(shard(folder, 0) + " has no footer");
            assertThat(damage.get(1)).startsWith(shard(folder, 1) + ": chunk 1");
            assertThat(damage.get(2)).startsWith(shard(folder, 2) + " is not the shard that the manifest lists");
            assertThat(damage.get(3)).startsWith(shard(folder, 3) + " is listed in the manifest but missing");
            assertThatThrownBy(() -> data.record(70).value("name")).hasMessage(damage.get(2));
            EveryKind.check(data.record(130));
        }
        assertThatThrownBy(() -> Dataset.open(folder)).hasMessageStartingWith(shard(folder, 3) + " is listed");
    }

    @Test
    void everyChangeToAManifestIsNoticed() throws IOException {
        appendNumber(folder, 1);
        byte[] bytes = Files.readAllBytes(folder.resolve(Manifest.FILE_NAME));
        assertThat(Manifest.parse(bytes, "m").toBytes()).isEqualTo(bytes);
        for (int at = 0; at < bytes.length; at++) {
            byte[] flipped = bytes.clone();
            flipped[at] ^= 1;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(bytes, at))) {
                assertThatThrownBy(() -> Manifest.parse(damaged, "m")).isInstanceOf(DataException.class);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x.mill", "/x.mill", "a/b.mill", "a\\b.mill", "C:x.mill", "..", ""})
    void aShardNameCannotLeaveTheFolder(String name) {
        String text =
                new String(Manifest.of(NUMBERS).toBytes(), StandardCharsets.US_ASCII).replaceFirst("crc32c.*\n", "")
                        + "shard " + name + " 1 8 00\n";
        CRC32C crc = new CRC32C();
        crc.update(text.getBytes(StandardCharsets.US_ASCII));
        byte[] bytes = (text + "crc32c %08x\n".formatted(crc.getValue())).getBytes(StandardCharsets.US_ASCII);

        assertThatThrownBy(() -> Manifest.parse(bytes, "m"))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("cannot name a shard");
    }

    @Test
    void aManifestCanBeBuiltFromDescriptionsSentByOtherMachines() throws Exception {
        Files.createDirectory(folder);
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(sent)) {
            out.writeObject(Manifest.Shard.of(EveryKind.write(folder.resolve("a.mill"), 25, 2000), "a.mill"));
        }
        Manifest.Shard shard =
                (Manifest.Shard) new ObjectInputStream(new ByteArrayInputStream(sent.toByteArray())).readObject();
        Files.write(
                folder.resolve(Manifest.FILE_NAME),
                Manifest.of(EveryKind.SCHEMA).with(List.of(shard)).toBytes());
        append(folder, 25, 40);

        try (Dataset data = Dataset.open(folder)) {
            checkAll(data, 40);
        }
    }

    /** The second process. */
    static final class Appender {
        private Appender() {}

        public static void main(String[] arguments) throws Exception {
            System.out.println("ready");
            appendInThreads(Path.of(arguments[0]), 0);
        }

        static void appendInThreads(Path folder, int first) throws Exception {
            ExecutorService threads = Executors.newFixedThreadPool(3);
            try {
                List<Callable<Integer>> appends = IntStream.range(first, first + 20)
                        .<Callable<Integer>>mapToObj(number -> () -> {
                            appendNumber(folder, number);
                            return number;
                        })
                        .toList();
                for (Future<Integer> append : threads.invokeAll(appends)) {
                    append.get();
                }
            } finally {
                threads.shutdown();
            }
        }
    }
}
