package io.millrace.formats.cntk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("NullAway.Init")
class CtfFormatTest {
    private static final CtfStream A = CtfStream.dense("a", 2);
    private static final CtfStream B = CtfStream.sparse("b", 5);
    private static final CtfOptions DENSE = CtfOptions.of(A);

    @TempDir
    Path temp;

    @Test
    void groupsLinesByTheirIds() throws IOException {
        assertThat(streamA(
                        "\uFEFF\n 7 |a 1 2\r\n007|# x|a\t3\n |z ? |a 4-5\n18446744073709551615 |a\n7 |a 6. +1e1",
                        DENSE))
                .isEqualTo("[[[1.0, 2.0], [3.0, 0.0], [4.0, -5.0]], [[0.0, 0.0]], [[6.0, 10.0]]]");
    }

    @Test
    void makesEveryLineASequenceWithoutIdsOrWhenToldTo() throws IOException {
        String expected = "[[[1.0, 2.0]], [[3.0, 4.0]]]";
        assertThat(streamA("|a 1 2\n0 |a 3 4\n\n \n", DENSE)).isEqualTo(expected);
        assertThat(streamA("0 |a 1 2\n0 |a 3 4\n", DENSE.withSkipSequenceIds(true)))
                .isEqualTo(expected);
    }

    @Test
    void namesTheLineAndTheFault() {
        Map<String, String> faults = Map.ofEntries(
                Map.entry("|a .5 |b", "\".5 |b\" where a number"),
                Map.entry("|a 1.e3 |b", "\"1.e3 |b\""),
                Map.entry("|a nan |b", "\"nan |b\""),
                Map.entry("|a 1,5 |b", "\",5 |b\""),
                Map.entry("|a 1 2 3 |b", "after the 2 values"),
                Map.entry("|a 1:2 |b", "is dense"),
                Map.entry("|a |b 1 2", "is sparse"),
                Map.entry("|a |b 5:1", "index 5"),
                Map.entry("| a |b", "not directly followed"),
                Map.entry(" 3 |a |b", "an id must start its line"),
                Map.entry("1 |a |b\r2 |a |b", "only LF ends one"),
                Map.entry("", "no sample of |a or |b"),
                Map.entry("|# only", "no sample of |a or |b"),
                Map.entry("1 |a 1", "no sample of |b"),
                Map.entry("1 |a |a |b", "2 samples long but takes 1 lines"),
                Map.entry("1 |a 1e39 |b", "use a wider type"),
                Map.entry("1 |a 1e999 |b", "too large"),
                Map.entry("18446744073709551616 |a |b", "passes 64 bits"));
        faults.forEach((line, fault) -> assertThatThrownBy(
                        () -> open("0 |a |b\n" + line + "\n9 |a |b", CtfOptions.of(A, B)))
                .as(line)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("data.ctf, line 2: ", fault));
    }

    @Test
    void dropsFaultySamplesWithinTheErrorBudget() throws IOException {
        String text = "0 |a 1 2 |b 0:1 9:1\n0 |a 3 x |b 1:1\n0 |a 5 6 |b 2:1\n";
        assertThatThrownBy(() -> open(text, CtfOptions.of(A, B).withMaxErrors(2)))
                .hasMessageContaining("(now 2)");
        try (Dataset data = open(text, CtfOptions.of(A, B).withMaxErrors(3))) {
            assertThat(Contents.column(data, "a")).hasToString("[[[1.0, 2.0], [5.0, 6.0]]]");
            assertThat(data.record(0).value("b").sparseIndex(0)).isEqualTo(1);
            assertThat(data.record(0).length()).isEqualTo(3);
        }
    }

    @Test
    void takesLengthsFromTheDefiningStreamAndLeavesOutSequencesWithoutIt() throws IOException {
        String text = "0 |a 1\n0 |a 2\n0 |b 1:1\n1 |a junk\n2 |a 3 |b\n";
        try (Dataset data = open(text, CtfOptions.of(A, B.definingLength()))) {
            assertThat(Contents.column(data, "a")).hasToString("[[[1.0, 0.0], [2.0, 0.0]], [[3.0, 0.0]]]");
            assertThat(data.record(0).length()).isOne();
        }
        assertThatThrownBy(() -> open(text, CtfOptions.of(A, B))).hasMessageContaining("needs definesMBSize");
        assertThatThrownBy(() -> open(text, CtfOptions.of(A, B.withAlias("B").definingLength())))
                .hasMessageContaining("no sequence has a sample of |B");
    }

    @Test
    void shufflesWithinTheChunksOfTheText() throws IOException {
        Path file = write("|a 1 2\n".repeat(10));
        try (Dataset data = CntkReader.text(file, DENSE.withChunkSizeInBytes(21))
                .withRandomizationWindow(Extent.chunks(1))
                .open()) {
            assertThat(data.chunks()).extracting(Dataset.Chunk::records).containsExactly(3L, 3L, 3L, 1L);
            int visits = 0;
            long chunk = -1;
            for (Cursor cursor = data.cursor(data.shuffle(), 0); cursor.next(); chunk = cursor.id() / 3) {
                visits += cursor.id() / 3 == chunk ? 0 : 1;
            }
            assertThat(visits).isEqualTo(4);
        }
    }

    @Test
    void roundsNumbersCorrectlyOnALineLongerThanItsWindowAndReportsProgress() throws IOException {
        double[] written = new Random(1)
                .doubles(20_000)
                .map(x -> Math.scalb(x - 0.5, (int) (x * 900)))
                .toArray();
        StringBuilder line = new StringBuilder("|a");
        for (double value : written) {
            line.append(' ').append(value);
        }
        List<Long> left = new ArrayList<>();
        try (Dataset data = CntkReader.text(write(line.toString()), CtfOptions.of(CtfStream.dense("a", written.length)))
                .withPrecision(ElementType.FLOAT64)
                .open(ReadOptions.defaults().withProgress((task, done, total) -> left.add(total - done)))) {
            double[] read = new double[written.length];
            data.record(0).value("a").copyTo(read, 0);
            assertThat(read).isEqualTo(written);
        }
        assertThat(left).hasSizeGreaterThan(2).endsWith(0L);
    }

    @Test
    void opensABareFileFromSettingsAndOtherwiseSaysWhatItNeeds() throws IOException {
        Path file = Files.writeString(temp.resolve("Train.txt"), "|labels 0 1 |x 3:200\n");
        assertThatThrownBy(() -> Dataset.open(file))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("the setting input");
        ReadOptions options = ReadOptions.defaults()
                .withSetting("input", "labels=[dim=2;format=dense] bag=[alias=x;dim=4;format=sparse]");
        try (Dataset data = Dataset.open(file, options.withType("bag", ElementType.UINT8))) {
            assertThat(data.schema()).hasToString("labels float32[*,2], bag sparse uint8[*,4]");
            assertThat(data.record(0).value("bag").getInt(0)).isEqualTo(200);
        }
        assertThatThrownBy(() -> Dataset.open(file, options.withType("bag", ElementType.INT8)))
                .hasMessageContainingAll("line 1", "\"bag\"", "200");
    }

    @Test
    void readsGzippedTextAndNoticesAllDamageToIt() throws IOException {
        Path file = Fixtures.gzip(temp.resolve("packed"), "|a 1 2\n".getBytes(UTF_8), "|a 3 4\n".getBytes(UTF_8));
        List<Long> left = new ArrayList<>();
        ReadOptions options = ReadOptions.defaults()
                .withSetting("input", "a=[dim=2;format=dense]")
                .withProgress((task, done, total) -> left.add(total - done));
        try (Dataset data = Dataset.open(file, options)) {
            assertThat(Contents.column(data, "a")).hasToString("[[[1.0, 2.0]], [[3.0, 4.0]]]");
        }
        assertThat(left).endsWith(0L).containsOnlyOnce(0L);

        Damaging damaging = Damaging.using(file, () -> {
            try (Dataset data = CntkReader.text(file, DENSE).open()) {
                assertThat(Contents.column(data, "a")).hasToString("[[[1.0, 2.0]], [[3.0, 4.0]]]");
            }
        });
        assertThat(damaging.flipEachByte(0xFF).refused()).isPositive();
    }

    @Test
    void survivesEveryCutAndFlippedByte() throws IOException {
        Path file = write("3 |a 1 -2e1 |b 1:2.5\n|#c |a 3\n4 |b |a\n");
        Damaging damaging = Damaging.using(file, () -> {
            try (Dataset data =
                    CntkReader.text(file, CtfOptions.of(A, B)).withTraceLevel(0).open()) {
                assertThat(Contents.records(data)).isNotEmpty();
            }
        });
        assertThat(damaging.cutAtEachLength().refused()).isPositive();
        assertThat(damaging.flipEachByte(0x01, 0x80, 0xFF).refused()).isPositive();
    }

    @Test
    void writesAnImportOnceIfItsOutputIsKnown() throws IOException {
        Path output = temp.resolve("data.mill");
        ReadOptions options = ReadOptions.defaults().withOutput(output, WriteOptions.defaults());
        try (Dataset data = CntkReader.text(write("0 |a 1 2\n0 |a 3 4\n1 |a 5 6\n"), DENSE)
                        .open(options);
                Stream<Path> files = Files.list(temp)) {
            Path hidden =
                    files.filter(file -> !file.endsWith("data.ctf")).findFirst().orElseThrow();
            Path link = Files.createLink(temp.resolve("link"), hidden);
            data.writeTo(output);
            assertThat(Files.isSameFile(link, output)).isTrue();
        }
        try (Dataset written = Dataset.open(output)) {
            assertThat(Contents.column(written, "a")).hasToString("[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0]]]");
            assertThat(written.record(0).length()).isEqualTo(2);
        }
    }

    private String streamA(String text, CtfOptions options) throws IOException {
        try (Dataset data = open(text, options)) {
            return Contents.column(data, "a").toString();
        }
    }

    private Dataset open(String text, CtfOptions options) throws IOException {
        return CntkReader.text(write(text), options).withTraceLevel(0).open();
    }

    private Path write(String text) throws IOException {
        return Files.writeString(temp.resolve("data.ctf"), text);
    }
}
