package io.millrace.formats.unread;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.formats.Fixtures;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The binary fixtures come from {@code write_fixtures.py} beside them. */
class UnreadFormatsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "plain.h5, HDF5",
        "matlab.mat, HDF5",
        "model.safetensors, safetensors",
        "train.tfrecord, TFRecord",
        "mill.arff, ARFF",
        "old.feather, Feather version 1",
        "table.db, SQLite"
    })
    void namesTheFormatWhateverTheFileIsCalled(String name, String format) throws IOException {
        Path file = Fixtures.resource("unread/" + name);
        for (Path path : List.of(
                file,
                Files.copy(file, folder.resolve("a.csv")),
                Fixtures.gzip(folder.resolve("a.gz"), Files.readAllBytes(file)))) {
            assertThatThrownBy(() -> Dataset.open(path))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("is in the format " + format + ", which");
        }
    }

    @Test
    void knowsAnArffFileAfterPagesOfComments() throws IOException {
        Path file = Files.writeString(folder.resolve("a.txt"), "% a, b\r\n\r\n".repeat(4000) + "@RELATION mill\r\n");

        assertThatThrownBy(() -> Dataset.open(file)).hasMessageContaining("the format ARFF");
    }

    @Test
    void isNotListedAmongTheFormatsThatCanBeRead() {
        assertThatThrownBy(() -> Dataset.open(
                        Fixtures.resource("unread/plain.h5"),
                        ReadOptions.defaults().withFormat("hdf5")))
                .hasMessageContaining("arrow")
                .hasMessageNotContaining(new UnreadFormats().key());
    }
}
