package io.millrace.formats.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.DatasetFolder;
import io.millrace.Manifest;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Fixtures;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManyFilesTest extends TableTests {
    private static final Path PARTITIONED = Fixtures.resource("io/millrace/formats/tables/partitioned");

    @Test
    void makesColumnsOfPartitionFoldersHoweverTheFilesAreNamed() throws IOException {
        List<Path> files = List.of(PARTITIONED.resolve("kind=0/p.parquet"), PARTITIONED.resolve("kind=1/p.parquet"));
        for (List<Path> paths : List.of(
                List.of(PARTITIONED),
                files,
                List.of(PARTITIONED.resolve("*/*.parquet")),
                List.of(PARTITIONED.resolve("**/p.*")))) {
            Imported table = read(paths, options());
            assertThat(table.column("x")).containsExactly(1.5, 2.5, 3.5);
            assertThat(table.column("kind")).containsExactly(0L, 0L, 1L);
        }
    }

    @Test
    void passesOverWhatIsNoDataAndUnescapesPartitions() throws IOException {
        Path table = Files.createDirectories(folder.resolve("t/city=S%C3%A3o+P%2F/n=__HIVE_DEFAULT_PARTITION__"))
                .getParent()
                .getParent();
        Files.createDirectories(table.resolve("city=x/n=2/_temporary"));
        write("t/city=S%C3%A3o+P%2F/n=__HIVE_DEFAULT_PARTITION__/part.csv", "a\n1\n");
        write("t/city=x/n=2/part-0.csv", "");
        write("t/city=x/n=2/part-1.csv.gz", "a\n2\n");
        for (String other : List.of("_SUCCESS", ".part.crc", "README.md", "city=x/n=2/_temporary/part.csv")) {
            write("t/" + other, "a\n9\n");
        }

        assertThat(read(table, options()).records())
                .containsExactly(
                        Map.of("a", 1L, "city", "São+P/", "n", Double.NaN), Map.of("a", 2L, "city", "x", "n", 2.0));
        write("t/notes.jsonl", "{}");
        assertRefused(() -> read(table, options()), "notes.jsonl", "glob");
        Files.createDirectory(table.resolve("_delta_log"));
        assertRefused(() -> read(table, options()), "deleted");
    }

    @Test
    void givesWhatTheSameRowsGiveInOneFile() throws IOException {
        Random random = new Random(2);
        List<List<String>> kinds = List.of(
                List.of("null", "1", "2.5", "true", "\"NA\""),
                List.of("null", "[]", "[5,6]", "[null,1]", "[1]"),
                List.of("null", "9007199254740993", "1"),
                List.of("null", "[[1]]", "[[1],[2,3]]", "[]"),
                List.of("null", "{\"k\":\"v\"}"));
        for (int trial = 0; trial < 150; trial++) {
            List<Path> parts = new ArrayList<>();
            StringBuilder all = new StringBuilder();
            for (int part = 0; part < 3; part++) {
                StringJoiner line = new StringJoiner(",", "{", "}\n").add("\"id\":" + part);
                for (int column = 0; column < kinds.size(); column++) {
                    if (random.nextInt(5) > 0) {
                        line.add("\"c" + column + "\":"
                                + kinds.get(column)
                                        .get(random.nextInt(kinds.get(column).size())));
                    }
                }
                parts.add(write(part + ".jsonl", line.toString()));
                all.append(line);
            }
            assertThat(read(parts, options()))
                    .as("%s", all)
                    .isEqualTo(read(write("all.jsonl", all.toString()), options()));
        }
    }

    @Test
    void readsPartsOfACsvFileLikeTheFirst() throws IOException {
        Path first = write("0.csv", "b,word\ntrue,x\n");
        Path reordered = write("1.csv", "word;b\ny;\n");
        Path headerOnly = write("2.csv", "b,word\n");
        Path headless = write("3.csv", "false,z\n");

        Imported table = read(List.of(first, reordered, headerOnly, headless), options());
        assertThat(table.column("b")).containsExactly(1.0, Double.NaN, 0.0);
        assertThat(table.column("word")).containsExactly("x", "y", "z");
        assertRefused(
                () -> read(List.of(first, write("4.csv", "p,q\nr,s\n")), options()), "4.csv", "none of the columns");
    }

    @Test
    void joinsFormatsAndNamesTheFileAtFault() throws IOException {
        Path parquet = PARTITIONED.resolve("kind=1/p.parquet");
        List<Path> paths = List.of(write("a.csv", "x,y\n1,a\n"), write("b.jsonl", "{\"x\":2}"), parquet);

        assertThat(read(paths, options()).column("x")).containsExactly(1.0, 2.0, 3.5);
        assertRefused(() -> read(paths, options().withType("x", ElementType.INT8)), parquet + ", record 0");
    }

    @Test
    void neverJoinsTimesOfTwoUnitsOrStoredNumbersAndText() throws IOException {
        Path nanoseconds = Fixtures.resource("io/millrace/formats/tables/spark-null-timestamp.parquet");
        List<Path> paths = List.of(nanoseconds, write("a.csv", "t,y\n1970-01-01T00:00:01,3\n"));
        ReadOptions like = options().withSchemaLike(read(nanoseconds, options()).schema());

        Path days = Fixtures.resource("io/millrace/formats/parquet/types.parquet");
        assertRefused(
                () -> read(
                        List.of(days, write("c.csv", "day\n1970-01-02\n")),
                        options().withTimestamp("day")),
                "days",
                "microseconds");
        assertRefused(() -> read(paths, options()), "int64", "text");
        assertRefused(() -> read(List.of(nanoseconds, write("b.csv", "t,y\n5,3\n")), options()), "unit");
        assertThat(read(paths, like).column("t")).endsWith(1_000_000_000L);
    }

    @Test
    void losesNoPartToItsNameItsSizeOrAChanceSum() throws IOException {
        Path parts = Files.createDirectories(folder.resolve("run[1]"));
        write("run[1]/a.csv.gz", "");
        write("run[1]/b.csv", "\n");
        write("run[1]/license.csv", "who,age\nann,44\nbob,31\ncid,75\n");
        write("run[1]/state.json", "{\"tags\":[{\"a\":1}]}");

        assertThat(read(parts.resolve("*.*"), options()).records()).hasSize(4);
        Files.delete(parts.resolve("state.json"));
        assertThat(read(parts, options()).column("age")).containsExactly(44L, 31L, 75L);
        Files.createDirectory(parts.resolve("_delta_log"));
        assertRefused(() -> read(folder.resolve("**/*.csv"), options()), "deleted");
    }

    @Test
    void aGlobFindsHiddenNamesOnlyIfItSpellsTheirStart() throws IOException {
        Files.createDirectories(folder.resolve("_old"));
        write("_old/a.csv", "n\n1\n");
        write("_b.csv", "n\n2\n");
        write("c.csv", "n\n3\n");

        assertThat(read(folder.resolve("_*.csv"), options()).column("n")).containsExactly(2L);
        assertThat(read(folder.resolve("_o*/*.csv"), options()).column("n")).containsExactly(1L);
        assertThat(read(folder.resolve("**/*.csv"), options()).column("n")).containsExactly(3L);
    }

    @Test
    void importsStraightIntoAShardThatAppearsOnlyWhenItIsAppended() throws IOException {
        Path shards = Files.createDirectory(folder.resolve("shards"));
        List<String> tasks = new ArrayList<>();
        WriteOptions writing = WriteOptions.defaults().withProgress((task, done, total) -> tasks.add(task));

        try (Dataset table = Dataset.open(write("a.csv", "n\n1\n2\n"), options().withOutput(shards, writing))) {
            assertThat(shards.resolve(Manifest.FILE_NAME)).doesNotExist();
            DatasetFolder.append(shards, table, writing);
            assertThat(tasks).as("copies").isEmpty();
            DatasetFolder.append(shards, table, writing);
            assertThat(tasks).as("copies").isNotEmpty();
        }

        assertThat(read(shards, options()).column("n")).containsExactly(1L, 2L, 1L, 2L);
    }

    @Test
    void joinsTheReservedNumberToRecordsWhoseGapsWereFilteredOut() throws IOException {
        ReadOptions bytes = options().withType("n", ElementType.UINT8);
        try (Dataset gaps = Dataset.open(write("a.csv", "k,n\n1,7\n2,\n"), bytes);
                Dataset full = Dataset.open(write("b.csv", "k,n\n3,255\n"), bytes)) {
            assertRefused(() -> Dataset.concat(List.of(gaps, full)), "255");

            Dataset both = Dataset.concat(List.of(gaps.where("k=1"), full));

            assertThat(Contents.records(both))
                    .extracting(record -> record.get("n"))
                    .containsExactly(7L, 255L);
        }
    }

    @Test
    void namesTheSplitsOfAHuggingFaceDatasetDict() throws IOException {
        write("dataset_dict.json", "{\"splits\": [\"train\", \"test\"]}");

        assertRefused(
                () -> read(folder, options()),
                "[train, test]",
                folder.resolve("train").toString());
    }

    @Test
    void takesNoHeaderForARecordAndSwapsNoColumns() throws IOException {
        Path headed = write("b.csv", "x,y\n5,6\n");

        assertRefused(() -> read(List.of(write("a.csv", "1,2\n3,4\n"), headed), options()), "b.csv", "header");
        assertRefused(() -> read(List.of(write("c.csv", "y,x\n1,2\n"), headed), options("names=p,q")), "setting names");
    }

    @Test
    void importsStraightIntoAnOutputThatAppearsOnlyWhenItIsWritten() throws IOException {
        Path input = write("a.csv", "x,y\n1,2\n");
        Path output = folder.resolve("out.mill");
        ReadOptions staging = options().withOutput(output, WriteOptions.defaults());

        Dataset.open(input, staging).close();
        assertThat(folder.toFile().list()).containsExactly("a.csv");
        try (Dataset data = Dataset.open(input, staging)) {
            Object hidden;
            try (Stream<Path> files = Files.list(folder)) {
                hidden = Files.getAttribute(
                        files.filter(file -> !file.equals(input)).findAny().orElseThrow(), "fileKey");
            }
            data.writeTo(output);
            assertThat(Files.getAttribute(output, "fileKey")).isEqualTo(hidden);
            assertThat(Contents.records(data)).isEqualTo(Fixtures.records(output));
        }
        WriteOptions replacing = WriteOptions.defaults().withReplace(true);
        try (Dataset data = Dataset.open(input, options().withOutput(output, replacing))) {
            data.select("y").writeTo(output, replacing);
        }
        assertThat(Fixtures.records(output)).containsExactly(Map.of("y", 2L));
        assertThat(folder.toFile().list()).containsOnly("a.csv", "out.mill");
    }
}
