package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MillRecoveryTest {
    private static final Pattern RANGE =
            Pattern.compile("records (\\d+) to (\\d+) are lost.*|any records from (\\d+) on are lost.*");
    private static final WriteOptions REPLACING = WriteOptions.defaults().withReplace(true);

    @TempDir
    Path folder;

    /** Recovers {@link EveryKind}, and checks that the output is exactly the records that are not reported lost. */
    private Recovery recover(Path damaged, int records) throws IOException {
        Path output = folder.resolve("saved.mill");
        Recovery recovery = Recovery.run(damaged, output, ReadOptions.defaults(), REPLACING);
        BitSet lost = new BitSet();
        for (String loss : recovery.losses()) {
            Matcher range = RANGE.matcher(loss);
            if (range.matches() && range.group(3) == null) {
                lost.set(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)) + 1);
            } else if (range.matches()) {
                lost.set(Integer.parseInt(range.group(3)), records);
            }
        }
        try (Dataset saved = Dataset.open(output)) {
            assertThat(saved.size()).isEqualTo(recovery.records()).isEqualTo(records - lost.cardinality());
            int id = -1;
            for (Cursor cursor = saved.cursor(); cursor.next(); ) {
                id = lost.nextClearBit(id + 1);
                EveryKind.check(cursor, id);
            }
        }
        return recovery;
    }

    private Recovery recover(byte[] bytes, int records) throws IOException {
        Path damaged = Files.write(folder.resolve("damaged.mill"), bytes);
        Recovery recovery = recover(damaged, records);
        assertThat(damaged).hasBinaryContent(bytes);
        return recovery;
    }

    private byte[] everyKind(int records, int chunkBytes) throws IOException {
        return Files.readAllBytes(EveryKind.write(folder.resolve("whole.mill"), records, chunkBytes));
    }

    private static int[] heads(byte[] bytes) {
        return Pattern.compile("MILLCHNK")
                .matcher(new String(bytes, StandardCharsets.ISO_8859_1))
                .results()
                .mapToInt(found -> found.start())
                .toArray();
    }

    private static byte[] flipped(byte[] bytes, int at) {
        byte[] copy = bytes.clone();
        copy[at] ^= 1;
        return copy;
    }

    private static byte[] withoutFooter(byte[] bytes) {
        int footerBytes = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 16);
        return Arrays.copyOf(bytes, bytes.length - 16 - footerBytes);
    }

    @Test
    void losesNothingToADamagedHeaderOrFooter() throws IOException {
        byte[] bytes = everyKind(30, 1500);
        int footer = withoutFooter(bytes).length;
        for (int at :
                new int[] {0, 8, 15, 40, footer, footer + 9, bytes.length - 100, bytes.length - 16, bytes.length - 1}) {
            assertThat(recover(flipped(bytes, at), 30)).isEqualTo(new Recovery(30, List.of()));
        }
        assertThatThrownBy(() -> recover(flipped(withoutFooter(bytes), 40), 30))
                .hasMessageContaining("neither an intact header nor a footer");
    }

    @Test
    void aDamagedHeadCostsOnlyThePagesWhoseChecksumsItLost() throws IOException {
        byte[] bytes = everyKind(30, 1500);
        int head = heads(bytes)[1];
        for (byte[] file : List.of(bytes, withoutFooter(bytes))) {
            for (int at : new int[] {0, 8, 16, 20, 23, 40, 63}) {
                assertThat(recover(flipped(file, head + at), 30).records()).isEqualTo(30);
            }
            assertThat(recover(flipped(file, head + 24), 30).records()).isBetween(20L, 29L);
        }
    }

    @Test
    void aDamagedPageCostsOnlyItsRecords() throws IOException {
        byte[] bytes = everyKind(1500, 1 << 20);

        assertThat(recover(flipped(bytes, 20_000), 1500).records()).isBetween(1350L, 1400L);
        assertThat(recover(flipped(bytes, bytes.length - 30_000), 1500).records())
                .isBetween(1300L, 1400L);
        assertThat(recover(Arrays.copyOf(bytes, bytes.length - 30_000), 1500).records())
                .isBetween(1000L, 1400L);
    }

    @Test
    void savesOnlyRightValuesWhateverTheDamage() throws IOException {
        byte[] bytes = everyKind(20, 700);
        int start = heads(bytes)[0];
        Random random = new Random(1);
        for (int trial = 0; trial < 60; trial++) {
            byte[] damaged = Arrays.copyOf(
                    bytes, trial % 2 == 0 ? bytes.length : start + 1 + random.nextInt(bytes.length - start));
            int at = start + random.nextInt(damaged.length - start);
            Arrays.fill(damaged, at, Math.min(damaged.length, at + random.nextInt(3000)), (byte) trial);
            recover(damaged, 20);
        }
    }

    @Test
    @Tag("slow")
    void accountsForEveryRecordAfterEachFlippedByteAndEachCut() throws IOException {
        byte[] bytes = everyKind(6, 400);
        int start = heads(bytes)[0];
        for (int at = 0; at < bytes.length; at++) {
            assertThat(recover(flipped(bytes, at), 6).records()).isGreaterThanOrEqualTo(3);
            if (at >= start) {
                recover(Arrays.copyOf(bytes, at), 6);
            }
        }
    }

    @Test
    void doesNotMistakeAFileWithinAValueForItsOwnChunks() throws IOException {
        byte[] inner = everyKind(30, 700);
        Path outer = Tables.write(
                folder, 3, (writer, id) -> writer.column("file").put(inner), Column.of("file", ElementType.BYTES));
        byte[] bytes = withoutFooter(Files.readAllBytes(outer));
        Files.write(outer, flipped(bytes, heads(bytes)[0]));

        Recovery.run(outer, folder.resolve("saved.mill"), ReadOptions.defaults(), REPLACING);

        try (Dataset saved = Dataset.open(folder.resolve("saved.mill"))) {
            assertThat(Tables.ids(saved)).containsExactly(0, 1, 2);
        }
    }

    @Test
    void missingValuesStayMarked() throws IOException {
        Path path = Tables.write(
                folder, 3, (writer, id) -> writer.column("x").putMissing(), Column.of("x", ElementType.FLOAT32));
        Files.write(path, withoutFooter(Files.readAllBytes(path)));

        Recovery.run(path, folder.resolve("saved.mill"), ReadOptions.defaults(), REPLACING);

        try (Dataset saved = Dataset.open(folder.resolve("saved.mill"))) {
            assertThat(saved.statistics("x").missing()).isEqualTo(3);
        }
    }

    @Test
    void savesAFolderWithBadShardsOrWithoutItsManifest() throws IOException {
        Path data = folder.resolve("data");
        DatasetFolderTest.append(data, 0, 20, 40, 60, 80);
        Path manifest = data.resolve(Manifest.FILE_NAME);
        Files.move(manifest, folder.resolve("aside"));
        assertThat(recover(data, 80).records()).isEqualTo(80);
        Files.move(folder.resolve("aside"), manifest);

        Files.write(
                DatasetFolderTest.shard(data, 0), withoutFooter(Files.readAllBytes(DatasetFolderTest.shard(data, 0))));
        Files.move(
                DatasetFolderTest.shard(data, 1),
                DatasetFolderTest.shard(data, 2),
                StandardCopyOption.REPLACE_EXISTING);

        assertThat(recover(data, 80).losses()).hasSize(2).first().asString().startsWith("records 20 to 39 are lost");
    }
}
