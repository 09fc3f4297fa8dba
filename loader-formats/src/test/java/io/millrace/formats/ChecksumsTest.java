package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No value is used before the checksum that covers it has been checked. */
class ChecksumsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"grid", "fortran", "table", "unicode", "scalar"})
    void noFlipInAStoredArchiveGivesAnotherValue(String array) throws IOException {
        Path archive = stored(Files.readAllBytes(Fixtures.resource("numpy/" + array + ".npy")));
        assertFlipsAreNoticed(archive, archive);
    }

    @Test
    void anEntryIsCheckedOnlyWhenItIsUsedAndThenFailsEveryThread() throws IOException {
        String header = "\u0093NUMPY\1\0:\0{'descr': '|u1', 'fortran_order': False, 'shape': (4,), }\n";
        Path archive = stored(
                (header + "fine").getBytes(StandardCharsets.ISO_8859_1),
                (header + "good").getBytes(StandardCharsets.ISO_8859_1));
        String altered = Files.readString(archive, StandardCharsets.ISO_8859_1).replace("good", "gold");
        try (Dataset data = Dataset.open(Files.writeString(archive, altered, StandardCharsets.ISO_8859_1))) {
            assertThat(data.record(0).value("a0").getInt(0)).isEqualTo('f');
            IntStream.range(0, 4)
                    .parallel()
                    .forEach(id -> assertThatThrownBy(() -> data.record(id).value("a1"))
                            .hasMessageContainingAll("a1.npy", "CRC-32"));
            assertThat(data.verify()).singleElement().asString().contains("a1.npy");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"n,m\n1,2\n3,4\n", "{\"n\":1}\n{\"n\":2}\n", "[{\"n\":1},{\"n\":2}]"})
    void noFlipInGzippedTextGivesAnotherValue(String text) throws IOException {
        Path file = Fixtures.gzip(folder.resolve("table.gz"), text.getBytes(StandardCharsets.UTF_8));
        assertFlipsAreNoticed(file, file);
    }

    @ParameterizedTest
    @ValueSource(strings = {"turned6.png", "palette-alpha.png"})
    void noFlipInAPngGivesAnotherValue(String name) throws IOException {
        Path image = Files.createDirectory(folder.resolve("class")).resolve(name);
        assertFlipsAreNoticed(folder, Files.copy(Fixtures.resource("fuzz/image/" + name), image));
    }

    private static void assertFlipsAreNoticed(Path dataset, Path file) throws IOException {
        List<Map<String, Object>> intact = Fixtures.records(dataset);
        byte[] bytes = Files.readAllBytes(file);
        int refused = 0;
        for (int at = 0; at < bytes.length; at++) {
            byte[] altered = bytes.clone();
            altered[at] ^= 1;
            Files.delete(file);
            Files.write(file, altered);
            try {
                // A zip file has no checksum over its entries' names.
                assertThat(Fixtures.records(dataset).stream().map(record -> List.copyOf(record.values())))
                        .as("byte %d", at)
                        .isEqualTo(intact.stream()
                                .map(record -> List.copyOf(record.values()))
                                .toList());
            } catch (DataException | UncheckedIOException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(bytes.length / 3);
    }

    private Path stored(byte[]... arrays) throws IOException {
        Path archive = folder.resolve("arrays.npz");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (int index = 0; index < arrays.length; index++) {
                CRC32 checksum = new CRC32();
                checksum.update(arrays[index]);
                ZipEntry entry = new ZipEntry("a" + index + ".npy");
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(arrays[index].length);
                entry.setCrc(checksum.getValue());
                zip.putNextEntry(entry);
                zip.write(arrays[index]);
            }
        }
        return archive;
    }
}
