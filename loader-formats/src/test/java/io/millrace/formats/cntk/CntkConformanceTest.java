package io.millrace.formats.cntk;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.Conformance;
import io.millrace.formats.ExpectedJson;
import io.millrace.schema.Column;
import io.millrace.source.Access;
import io.millrace.source.RangeIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CntkConformanceTest {
    @Test
    void readsEveryBinaryFile() throws IOException {
        for (Path file : ExpectedJson.files(Conformance.folder("cntk"), ".cbf")) {
            for (Access access : Access.values()) {
                try (Dataset data = Dataset.open(file, ReadOptions.defaults().withAccess(access))) {
                    ExpectedJson.assertValues(data, file);
                }
            }
        }
    }

    @Test
    void importsEveryTextFileByItsConfiguration() throws IOException {
        for (Path file : ExpectedJson.files(Conformance.folder("cntk"), ".ctf")) {
            try (Dataset data = openText(file)) {
                ExpectedJson.assertValues(data, file);
                assertThat(data.shuffle().isEnabled()).isFalse();
            }
        }
    }

    @Test
    void turnsTextIntoTheBytesOfCntksConverter(@TempDir Path temp) throws IOException {
        List<Path> paired = ExpectedJson.files(Conformance.folder("cntk"), ".ctf").stream()
                .filter(text -> Files.exists(binaryOf(text)))
                .toList();
        assertThat(paired).isNotEmpty();
        for (Path file : paired) {
            try (Dataset text = openText(file)) {
                assertWrites(text, binaryOf(file), temp);
            }
        }
    }

    @Test
    void keepsEveryByteOfABinaryFileByWayOfMill(@TempDir Path temp) throws IOException {
        for (Path file : ExpectedJson.files(Conformance.folder("cntk"), ".cbf")) {
            Path mill = temp.resolve(file.getFileName() + ".mill");
            try (Dataset data = Dataset.open(file)) {
                data.writeTo(mill);
            }
            try (Dataset data = Dataset.open(mill)) {
                assertWrites(data, file, temp);
            }
        }
    }

    /** Writes with the chunk boundaries and the stream order of the expected file. */
    private static void assertWrites(Dataset data, Path expected, Path temp) throws IOException {
        Path written = temp.resolve(expected.getFileName());
        try (Dataset model = Dataset.open(expected)) {
            RangeIndex chunks = model.source().chunks();
            CbfWriter.write(
                    data.select(
                            model.schema().columns().stream().map(Column::name).toArray(String[]::new)),
                    written,
                    WriteOptions.defaults(),
                    sequence -> chunks.start(chunks.find(sequence)) == sequence);
        }
        assertThat(written).hasSameBinaryContentAs(expected);
    }

    private static Path binaryOf(Path text) {
        return Path.of(text.toString().replaceFirst("ctf$", "cbf"));
    }

    private static Dataset openText(Path file) throws IOException {
        return Dataset.open(
                Path.of(file + ".cntk"),
                ReadOptions.defaults().withSetting("file", file.toString()).withSetting("traceLevel", "0"));
    }
}
