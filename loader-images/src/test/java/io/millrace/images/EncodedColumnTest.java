package io.millrace.images;

import static io.millrace.schema.Column.VARIABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.ColumnValues;
import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.DatasetFolder;
import io.millrace.DatasetWriter;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.ReadOptions;
import io.millrace.RecordBlock;
import io.millrace.Recovery;
import io.millrace.Windows;
import io.millrace.WriteOptions;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodedColumnTest {
    private static final Column IMAGE =
            Column.of("image", ElementType.UINT8, VARIABLE, VARIABLE, 3).encoded();
    private static final Column FIXED =
            Column.of("image", ElementType.UINT8, 14, 19, 3).encoded();
    private static final List<String> KINDS = List.of("rgb.jpg", "turned.jpg", "mode-L.png", "lossless.webp");

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void readsAsPixelsAndKeepsTheFiles(Access access) throws IOException {
        try (Dataset data = Dataset.open(
                write("a.mill", IMAGE, KINDS), ReadOptions.defaults().withAccess(access))) {
            assertThat(data.schema().column("image")).isEqualTo(IMAGE);
            assertFiles(data, KINDS);
            assertThat(data.record(1).value("image").shape()).containsExactly(19, 14, 3);
            assertThat(data.record(1).length()).isEqualTo(19);
            assertThat(data.record(0).encoded("image")).matches(view -> view.isReadOnly() && view.isDirect());
            assertThatThrownBy(() -> data.record(0).encoded("label")).hasMessageContaining("is not encoded");
            assertThat(data.statistics("image").count()).isEqualTo(4 * 14 * 19 * 3);
            assertThat(data.verify()).isEmpty();
            try (Loader loader =
                    Loader.builder(data).field("y", Field.stored("label")).build()) {
                Cursor record = loader.batch(new long[] {3, 1}).records().moveTo(1);
                assertThat(Fixtures.bytes(record.value("image").asByteBuffer()))
                        .isEqualTo(Fixtures.expected("turned.jpg-3"));
                assertThat(Fixtures.bytes(record.encoded("image"))).isEqualTo(Fixtures.kind("turned.jpg"));
            }
        }
    }

    @Test
    void onlyAFileWithEncodedImagesNeedsVersion2() throws IOException {
        assertThat(Files.readAllBytes(write("a.mill", IMAGE, KINDS))[8]).isEqualTo((byte) 2);
        assertThat(Files.readAllBytes(raw("b.mill", IMAGE, KINDS))[8]).isEqualTo((byte) 1);
    }

    @Test
    void everyWayOfCopyingKeepsTheFiles() throws IOException {
        Path original = write("a.mill", IMAGE, KINDS);
        try (Dataset data = Dataset.open(original)) {
            data.writeTo(folder.resolve("whole.mill"));
            try (DatasetWriter byValue = DatasetWriter.create(folder.resolve("values.mill"), data.schema());
                    DatasetWriter byBlock = DatasetWriter.create(folder.resolve("block.mill"), data.schema())) {
                List<ByteBuffer> files = new ArrayList<>();
                for (Cursor cursor = data.cursor(); cursor.next(); byValue.endRecord()) {
                    byValue.column("image").put(cursor.value("image"));
                    byValue.column("label").put(cursor.value("label"));
                    files.add(cursor.encoded("image"));
                }
                byBlock.append(new RecordBlock(4)
                        .put("image", ColumnValues.ofEncoded(files))
                        .put("label", ColumnValues.of(new int[] {0, 1, 2, 3})));
                byValue.commit();
                byBlock.commit();
            }
        }
        for (String copy : List.of("whole.mill", "values.mill", "block.mill")) {
            assertThat(folder.resolve(copy)).hasSameBinaryContentAs(original);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void storesPixelsWithoutLoss(int channels) throws IOException {
        byte[] pixels = new byte[5 * 7 * channels];
        new Random(channels).nextBytes(pixels);
        Path file = folder.resolve("a.mill");
        try (DatasetWriter writer = DatasetWriter.create(
                file,
                Schema.of(Column.of("image", ElementType.UINT8, 5, VARIABLE, channels)
                        .encoded()))) {
            writer.column("image").put(pixels);
            writer.endRecord();
            writer.append(
                    new RecordBlock(1).put("image", ColumnValues.of(pixels).withSizes(7)));
            writer.commit();
        }
        try (Dataset data = Dataset.open(file)) {
            assertThat(Fixtures.pixels(data, 0))
                    .isEqualTo(Fixtures.pixels(data, 1))
                    .isEqualTo(pixels);
        }
    }

    @Test
    void refusesAFileThatItsColumnCannotHold() throws IOException {
        try (DatasetWriter writer = DatasetWriter.create(
                folder.resolve("a.mill"), Schema.of(FIXED, Column.of("blob", ElementType.BYTES)))) {
            assertThatThrownBy(() -> writer.column("image").putEncoded(Fixtures.kind("turned.jpg")))
                    .hasMessageContaining("an image of 14x19");
            assertThatThrownBy(() -> writer.column("image").putEncoded(new byte[99]))
                    .hasMessageContaining("it is no JPEG");
            assertThatThrownBy(() -> writer.column("blob").putEncoded(Fixtures.kind("rgb.jpg")))
                    .hasMessageContaining("encoded()");
            writer.commit();
        }
        assertThatThrownBy(() -> Column.of("x", ElementType.FLOAT32, 2, 2, 3).encoded())
                .hasMessageContaining("must be uint8");
    }

    @Test
    void viewsShowThePixels() throws IOException {
        List<String> kinds = List.of("rgb.jpg", "cmyk.jpg", "palette.png");
        for (Column column : List.of(FIXED, IMAGE)) {
            try (Dataset data = Dataset.open(write(column.variableAxes() + ".mill", column, kinds));
                    Dataset raw = Dataset.open(raw(column.variableAxes() + "-raw.mill", column, kinds))) {
                assertFiles(
                        Dataset.concat(List.of(data.slice(0, 1), data.where("label>0")))
                                .select("image"),
                        kinds);
                assertPixels(Dataset.concat(List.of(data.slice(0, 1), raw.slice(1, 2), data.slice(2, 3))), kinds);
                assertPixels(data.withType("image", ElementType.FLOAT32).withType("image", ElementType.UINT8), kinds);
                assertThat(data.withType("image", ElementType.INT16).record(2).length())
                        .isEqualTo(raw.record(2).length());
                assertThat(data.select("label").source().meanRecordBytes()).isEqualTo(4);
                assertThat(data.statistics("image")).isEqualTo(raw.statistics("image"));
                if (column.isFixed()) {
                    Windows pairs = Windows.of("image", 2);
                    assertThat(Fixtures.pixels(data.windows(pairs), 0))
                            .isEqualTo(Fixtures.pixels(raw.windows(pairs), 0));
                }
            }
        }
    }

    @Test
    void aFolderStoresWhatIsAppendedAsItStoresItsOwn() throws IOException {
        try (Dataset encoded = Dataset.open(write("a.mill", IMAGE, KINDS));
                Dataset raw = Dataset.open(raw("b.mill", IMAGE, KINDS))) {
            for (List<Dataset> parts : List.of(List.of(encoded, raw), List.of(raw, encoded))) {
                Path shards = Files.createTempDirectory(folder, "shards");
                for (Dataset part : parts) {
                    try (DatasetWriter writer = DatasetFolder.append(shards, part.schema())) {
                        writer.append(part);
                        writer.commit();
                    }
                }
                try (Dataset data = Dataset.open(shards)) {
                    assertThat(data.schema()).isEqualTo(parts.get(0).schema());
                    assertPixels(data.slice(0, 4), KINDS);
                    assertPixels(data.slice(4, 8), KINDS);
                    assertThat(data.statistics("image").sum())
                            .isEqualTo(2 * raw.statistics("image").sum());
                }
            }
        }
    }

    @Test
    void recoversTheFilesOfAnUnfinishedDataset() throws IOException {
        byte[] bytes = Files.readAllBytes(write("a.mill", IMAGE, KINDS));
        Path cut = Files.write(folder.resolve("cut.mill"), Arrays.copyOf(bytes, bytes.length - 20));
        Recovery.run(cut, folder.resolve("saved.mill"), ReadOptions.defaults(), WriteOptions.defaults());
        try (Dataset data = Dataset.open(folder.resolve("saved.mill"))) {
            assertFiles(data, KINDS);
        }
    }

    @Test
    void aDamagedImageNamesItsRecord() throws IOException {
        byte[] intact = Files.readAllBytes(Fixtures.path("photos/a/0.jpg"));
        Path file = folder.resolve("a.mill");
        try (DatasetWriter writer = DatasetWriter.create(file, Schema.of(IMAGE))) {
            for (byte[] image : List.of(intact, Fixtures.hollowJpeg())) {
                writer.column("image").putEncoded(image);
                writer.endRecord();
            }
            writer.commit();
        }
        String words = "column \"image\" of record 1 cannot be decoded";
        try (Dataset data = Dataset.open(file);
                Loader loader = Loader.builder(data)
                        .field("x", Field.float32("image").centerCrop(50))
                        .build()) {
            assertThatThrownBy(() -> loader.batch(new long[] {0, 1}))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining(words);
            assertThatThrownBy(() -> data.record(1).value("image")).hasMessageContaining(words);
            assertThat(data.verify()).singleElement().asString().contains(words);
            assertThat(data.record(1).encoded("image").remaining()).isEqualTo(intact.length / 3);
        }
    }

    @Test
    void bytesThatAreMarkedAsImagesOpenAsImages() throws IOException {
        Path file = folder.resolve("table.mill");
        Schema schema = Schema.of(
                Column.of("label", ElementType.INT32).withClasses(List.of("cat", "dog")),
                ImageImport.filesColumn("image"));
        try (DatasetWriter writer = DatasetWriter.create(file, schema)) {
            for (byte[] image : List.of(Fixtures.kind("rgb.jpg"), new byte[0], Fixtures.kind("palette.png"))) {
                writer.column("image").put(image);
                writer.column("label").put(writer.size());
                writer.endRecord();
            }
            writer.commit();
        }
        assertThatThrownBy(() -> Dataset.open(file))
                .hasMessageContaining("column \"image\" of record 1 cannot be decoded: it is empty");
        try (Dataset data = Dataset.open(file, ReadOptions.defaults().withSkipBad(fault -> {}))) {
            assertThat(data.schema().columns()).containsExactly(schema.column("label"), FIXED);
            assertThat(Fixtures.labels(data)).containsExactly(0, 2);
            assertFiles(data, List.of("rgb.jpg", "palette.png"));
        }
        try (Dataset labels = Dataset.open(file, ReadOptions.defaults().withColumns("label"))) {
            assertThat(labels.size()).isEqualTo(3);
        }
    }

    @Test
    void takesTheSettingsForImagesOnlyIfItHasEncodedOnes() throws IOException {
        ReadOptions shrunk = ReadOptions.defaults().withSetting("shorter", "7");
        try (Dataset data = Dataset.open(write("a.mill", IMAGE, KINDS), shrunk)) {
            assertThat(data.record(1).value("image").shape()).containsExactly(9, 7, 3);
        }
        Path raw = raw("b.mill", IMAGE, KINDS);
        assertThatThrownBy(() -> Dataset.open(raw, shrunk)).hasMessageContaining("has no setting \"shorter\"");
    }

    private static void assertFiles(Dataset data, List<String> kinds) throws IOException {
        assertPixels(data, kinds);
        for (int id = 0; id < kinds.size(); id++) {
            assertThat(Fixtures.bytes(data.record(id).encoded("image"))).isEqualTo(Fixtures.kind(kinds.get(id)));
        }
    }

    private static void assertPixels(Dataset data, List<String> kinds) throws IOException {
        assertThat(data.size()).isEqualTo(kinds.size());
        for (Cursor cursor = data.cursor(); cursor.next(); ) {
            assertThat(Fixtures.bytes(cursor.value("image").asByteBuffer()))
                    .isEqualTo(Fixtures.expected(kinds.get((int) cursor.id()) + "-3"));
        }
    }

    private Path write(String name, Column column, List<String> kinds) throws IOException {
        try (DatasetWriter writer =
                DatasetWriter.create(folder.resolve(name), Schema.of(column, Column.of("label", ElementType.INT32)))) {
            for (String kind : kinds) {
                writer.column("image").putEncoded(Fixtures.kind(kind));
                writer.column("label").put(writer.size());
                writer.endRecord();
            }
            writer.commit();
        }
        return folder.resolve(name);
    }

    private Path raw(String name, Column column, List<String> kinds) throws IOException {
        try (Dataset data = Dataset.open(write("encoded-" + name, column, kinds));
                DatasetWriter writer = DatasetWriter.create(
                        folder.resolve(name),
                        Schema.of(column.decoded(), data.schema().column("label")))) {
            writer.append(data);
            writer.commit();
        }
        return folder.resolve(name);
    }
}
