package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.DatasetFolder;
import io.millrace.DatasetWriter;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.adios.BpFile;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds whatever the format. */
class EveryFormatTest {
    private static final ReadOptions DEFAULTS = ReadOptions.defaults();
    private static final int TOKEN_BYTES = 8;

    @TempDir
    static Path samples;

    @BeforeAll
    static void gatherSamples() throws IOException {
        for (String name : List.of(
                "numpy/grid.npy",
                "numpy/fortran.npy",
                "numpy/stored.npz",
                "numpy/compressed.npz",
                "fuzz/idx/images.gz",
                "fuzz/idx/shorts",
                "io/millrace/formats/parquet/gzip.parquet",
                "io/millrace/formats/adios/subfiles.bp",
                "io/millrace/formats/adios/subfiles.bp.dir")) {
            copy(Fixtures.resource(name), samples.resolve(Path.of(name).getFileName()));
        }
        copy(
                Fixtures.resource("fuzz/image/rgb.jpg"),
                Files.createDirectories(samples.resolve("photos/cat")).resolve("a.jpg"));
        Files.writeString(samples.resolve("a.csv"), "n,m\n1,2\n3,4\n");
        Files.writeString(samples.resolve("a.jsonl"), "{\"n\":1}\n");
        Fixtures.gzip(samples.resolve("a.csv.gz"), Files.readAllBytes(samples.resolve("a.csv")));
        Files.writeString(samples.resolve("a.ctf"), "|n 1\n|n 2\n");
        Files.writeString(samples.resolve("job.cntk"), config(samples.resolve("a.ctf")));
        copy(Fixtures.resource("fuzz/megatron/plain.idx"), samples.resolve("tokens.idx"));
        Files.write(samples.resolve("tokens.bin"), new byte[TOKEN_BYTES]);
        try (Dataset table = Dataset.open(samples.resolve("a.csv"));
                DatasetWriter shard = DatasetFolder.append(samples.resolve("shards"), table.schema())) {
            for (String name : List.of("a.mill", "a.cbf", "a.cwds")) {
                table.writeTo(samples.resolve(name));
            }
            shard.append(table);
            shard.commit();
        }
    }

    static Stream<String> names() {
        return Stream.of(
                "a.mill",
                "shards",
                "a.cbf",
                "a.cwds",
                "job.cntk",
                "subfiles.bp",
                "grid.npy",
                "fortran.npy",
                "stored.npz",
                "compressed.npz",
                "images.gz",
                "shorts",
                "tokens.idx",
                "photos",
                "a.csv",
                "a.csv.gz",
                "a.jsonl",
                "gzip.parquet");
    }

    @AfterEach
    void clearInterrupt() {
        Thread.interrupted();
    }

    @ParameterizedTest
    @MethodSource("names")
    void takesATypeOrAModelAndRefusesAnUnknownColumn(String name) throws IOException {
        Path path = samples.resolve(name);
        try (Dataset stored = Dataset.open(path)) {
            Column column = stored.schema().columns().stream()
                    .filter(each -> each.type().isNumeric())
                    .findFirst()
                    .orElseThrow();
            ElementType type = column.type() == ElementType.FLOAT64 ? ElementType.FLOAT32 : ElementType.FLOAT64;
            Dataset wanted = stored.withType(column.name(), type);
            for (ReadOptions options :
                    List.of(DEFAULTS.withType(column.name(), type), DEFAULTS.withSchemaLike(wanted.schema()))) {
                try (Dataset typed = Dataset.open(path, options)) {
                    assertThat(typed.schema().column(column.name()).type()).isEqualTo(type);
                    assertThat(Contents.records(typed)).isEqualTo(Contents.records(wanted));
                    assertThat(BpFile.behind(typed).isPresent()).isEqualTo(name.endsWith(".bp"));
                }
            }
        }
        assertThatThrownBy(() -> Dataset.open(path, DEFAULTS.withType("absent", ElementType.INT8)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("no column \"absent\"");
    }

    @Test
    void plainNumbersTakeAModelsClassesAndOtherClassesAreRefused(@TempDir Path folder) throws IOException {
        Column plain = Column.of("n", ElementType.INT64);
        ReadOptions pets = DEFAULTS.withSchemaLike(Schema.of(plain.withClasses(List.of("cat", "dog"))));
        try (Dataset named = Dataset.open(samples.resolve("a.mill"), pets)) {
            assertThat(named.schema().column("n").classes()).containsExactly("cat", "dog");
        }
        Path birds = Fixtures.write(
                folder.resolve("birds.mill"), Schema.of(plain.withClasses(List.of("emu"))), 0, (writer, id) -> {});
        assertThatThrownBy(() -> Dataset.open(birds, pets)).hasMessageContaining("[cat, dog] in one and [emu]");
        assertThatThrownBy(() -> Dataset.open(samples.resolve("grid.npy"), pets))
                .hasMessageContaining("none of the columns");
    }

    @ParameterizedTest
    @MethodSource("names")
    void opensOnAThreadThatIsInterruptedAgainAndAgain(String name) throws IOException {
        Path path = samples.resolve(name);
        List<Map<String, Object>> expected = Fixtures.records(path);
        Thread opener = Thread.currentThread();
        opener.interrupt();
        try (Dataset data = Dataset.open(path, DEFAULTS.withProgress((task, done, total) -> opener.interrupt()))) {
            assertThat(Contents.records(data)).isEqualTo(expected);
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("names")
    void opensInsideAZipFile(String name, @TempDir Path folder) throws IOException {
        Path archive = folder.resolve("all.zip");
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
            copy(samples, zip.getPath("/data"));
            Files.writeString(zip.getPath("/data/job.cntk"), config(zip.getPath("data/a.ctf")));
        }
        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            assertThat(Fixtures.records(zip.getPath("/data", name))).isEqualTo(Fixtures.records(samples.resolve(name)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "shards, shards/manifest.millrace",
        "job.cntk, a.ctf",
        "subfiles.bp, subfiles.bp.dir/subfiles.bp.1",
        "tokens.idx, tokens.bin",
        "photos, photos/cat/a.jpg"
    })
    void knowsTheFilesThatItIsMadeOf(String input, String part) throws IOException {
        Format.checkNotPartOf(samples.resolve(input), DEFAULTS, samples.resolve("a.mill"));
        assertThatThrownBy(() -> Format.checkNotPartOf(samples.resolve(input), DEFAULTS, samples.resolve(part)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("is part of");
    }

    private static String config(Path file) {
        return "reader = [ file = \"" + file + "\"; input = [ n = [ dim = 1; format = \"dense\" ] ] ]";
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file).toString()));
            }
        }
    }
}
