package io.millrace.formats.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.formats.Contents;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the streams back with Millrace. The command's tests give them to pyarrow. */
class ArrowBatchesTest {
    @TempDir
    Path folder;

    private Dataset data;

    @BeforeEach
    void open() throws IOException {
        data = Dataset.open(ExportTest.everyKind(folder.resolve("a.mill"), 4));
    }

    @AfterEach
    void close() throws IOException {
        data.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"uint64", "bool", "float16", "bfloat16", "image", "frames", "flags", "bag"})
    void aStoredFieldHasTheValuesOfItsRecords(String column) throws IOException {
        try (Dataset stream =
                Dataset.open(write(Loader.builder(data).batchSize(3).seed(1).field("x", Field.stored(column))))) {
            List<Object> stored = Contents.column(data, column);
            List<Object> ids = Contents.column(stream, "ids");

            assertThat(ids).containsExactlyInAnyOrder(0L, 1L, 2L, 3L);
            assertThat(Contents.column(stream, "x"))
                    .isEqualTo(ids.stream()
                            .map(id -> stored.get(((Long) id).intValue()))
                            .toList());
        }
    }

    @Test
    void paddedAndJoinedFieldsKeepTheirPadding() throws IOException {
        LoaderBuilder builder = Loader.builder(data.slice(0, 3))
                .batchSize(2)
                .shuffle(false)
                .field("padded", Field.int32("frames").pad(-1))
                .field("joined", Field.join(Field.int32("frames").pad(-1), Field.int32("flags")));

        try (Dataset stream = Dataset.open(write(builder))) {
            assertThat(Contents.column(stream, "padded")).hasToString("[[[-1, -1]], [[1, 2]], [[2, 3], [4, 5]]]");
            assertThat(Contents.column(stream, "joined")).hasToString("[[-1, -1], [1, 2, 1], [2, 3, 4, 5, 0, 0]]");
        }
    }

    @Test
    void aPackedRowListsItsPieces() throws IOException {
        LoaderBuilder builder = Loader.builder(data.select("even", "uint8").slice(0, 3))
                .shuffle(false)
                .lengthOf("even")
                .pack(7, 9)
                .field("x", Field.stored("even"))
                .field("y", Field.stored("uint8"));

        try (Dataset stream = Dataset.open(write(builder))) {
            assertThat(Contents.records(stream))
                    .hasToString(
                            "[{x=[0, 1, 9, 0, 0, 0, 0], y=[0], ids=[0]}, {x=[1, 2, 9, 2, 3, 9, 0], y=[255, 255], ids=[1, 2]}]");
        }
    }

    @Test
    void aStreamWithNoBatchesStillHasItsColumns() throws IOException {
        try (Dataset stream =
                Dataset.open(write(Loader.builder(data.slice(0, 0)).field("x", Field.float32("image"))))) {
            assertThat(stream.schema()).hasToString("x float32[2,3], ids int64");
            assertThat(stream.size()).isZero();
        }
    }

    @Test
    void aStreamThatWasNotFinishedIsRefused() throws IOException {
        Path file = folder.resolve("cut.arrows");
        try (Loader loader = Loader.builder(data).build();
                WritableByteChannel out = Channels.newChannel(Files.newOutputStream(file))) {
            ArrowBatches.start(loader, out).write(loader.epoch(0).iterator().next());
        }

        assertThatThrownBy(() -> Dataset.open(file)).hasMessageContaining("cut short");
    }

    @Test
    void refusesAFieldNamedAsTheIds() {
        assertThatThrownBy(() -> write(Loader.builder(data).field("ids", Field.stored("even"))))
                .hasMessageContaining("give the field another name");
    }

    private Path write(LoaderBuilder builder) throws IOException {
        Path file = folder.resolve("batches");
        try (Loader loader = builder.build();
                WritableByteChannel out = Channels.newChannel(Files.newOutputStream(file))) {
            ArrowBatches stream = ArrowBatches.start(loader, out);
            for (Batch batch : loader.epoch(0)) {
                stream.write(batch);
            }
            stream.finish();
        }
        return file;
    }
}
