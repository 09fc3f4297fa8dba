package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.DatasetWriter;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingCommandsTest extends CommandTest {
    @Test
    void dumpsEveryKindOfValueExactly() throws IOException {
        Schema schema = Schema.of(
                Column.of("f", ElementType.FLOAT32, 4),
                Column.of("u", ElementType.UINT64),
                Column.of("e", ElementType.INT8, 2, Column.VARIABLE),
                Column.of("b", ElementType.BOOL),
                Column.of("t", ElementType.TEXT),
                Column.sparse("s", ElementType.FLOAT64, 9));
        Path path = folder.resolve("kinds.mill");
        try (DatasetWriter writer = DatasetWriter.create(path, schema)) {
            writer.column("f").put(new float[] {0.1f, -0f, Float.NaN, Float.NEGATIVE_INFINITY});
            writer.column("u").put(ElementType.UINT64, ByteBuffer.allocate(8).putLong(0, -1));
            writer.column("e").put(new byte[0], 2, 0);
            writer.column("b").put(true);
            writer.column("t").put("größe\u009b");
            writer.column("s").putSparse(new int[] {2, 0}, new int[] {3, 8}, new double[] {1.5, 2});
            writer.endRecord();
            writer.commit();
        }
        assertThat(run("dump", path).lines())
                .containsExactly(("{'f':[0.10000000149011612,-0.0,'NaN','-Infinity'],'u':18446744073709551615,"
                                + "'e':[[],[]],'b':true,'t':'größe\\u009b',"
                                + "'s':[{'indices':[3,8],'values':[1.5,2.0]},{'indices':[],'values':[]}]}")
                        .replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--records=2:4", "--positional-reads", "--keep-in-memory"})
    void dumpsTheChosenRecordsAndColumns(String option) throws IOException {
        assertThat(run("dump", numbered("a.mill", 4), "--columns", "tokens,id", option)
                        .lines())
                .endsWith("{\"tokens\":[1,2],\"id\":2}", "{\"tokens\":[1,2,3],\"id\":3}")
                .hasSize(option.startsWith("--records") ? 2 : 4);
    }

    @Test
    void inspectsAsJson() throws IOException {
        Object found = run("inspect", numbered("a.mill", 10), "--json").json().get(0);
        assertThat(at(found, "records")).isEqualTo(10);
        assertThat(at(found, "attributes")).isEqualTo(parse("{}"));
        Object tokens = ((List<?>) at(found, "columns")).get(2);
        assertThat(List.of("name", "type", "shape", "min", "max").stream()
                        .map(key -> at(tokens, key))
                        .toList())
                .isEqualTo(parse("['tokens','int32',[null],1,3]"));
    }

    @Test
    void keepsControlCharactersInTheDataOffTheTerminal() throws IOException {
        String wild = "a\033[2J\r\n\u202e";
        Path path = folder.resolve("wild.mill");
        Schema schema = Schema.of(Column.of(wild, ElementType.INT8)).withAttribute(wild, Attribute.of(wild));
        try (DatasetWriter writer = DatasetWriter.create(path, schema)) {
            writer.commit();
        }
        Result wrong = run("dump", path, "--columns", "b");
        wrong.fails(2, "a\\u001b[2J");
        assertThat(run("inspect", path).out() + wrong.err()).contains("int8").doesNotContain("\033", "\r", "\u202e");
    }

    @Test
    void namesDamageAndSavesTheRest() throws IOException {
        Path path = numbered("a.mill", 5000);
        assertThat(run("verify", path).lines()).singleElement().asString().contains("no damage");
        List<String> intact = run("dump", path).lines();
        byte[] bytes = Files.readAllBytes(path);
        bytes[bytes.length / 2] ^= 1;
        Files.write(path, bytes);

        Result verified = run("verify", path);
        verified.fails(1, "damaged in 1 place", "millrace recover");
        assertThat(verified.out()).containsPattern("chunk \\d+");
        Result dumped = run("dump", path);
        dumped.fails(1, "a.mill", "chunk");
        assertThat(intact).startsWith(dumped.out().lines().toArray(String[]::new));

        Path saved = folder.resolve("saved.mill");
        assertThat(run("recover", path, "-o", saved).lines().get(0)).contains("Lost");
        assertThat(run("dump", saved).lines()).isSubsetOf(intact).hasSizeBetween(4500, 4999);
    }

    @Test
    void tellsBadUsageFromBadData() throws IOException {
        Path path = numbered("a.mill", 3);
        run("dump", folder.resolve("none.mill")).fails(1, "none.mill", "no such file");
        run("dump", write("junk.mill", "junk")).fails(1, "junk.mill");
        run("dump", path, "--records", "2:9").fails(2, "has 3 records");
        run("dump", path, "--variable", "x").fails(2, "no BP file");
        run("dump", path, "--set", "colour=red").fails(2, "no setting \"colour\"");
        run("dump").fails(2, "PATH", "millrace dump --help");
        run("dumb").fails(2, "dump");
        run("preview", path, "-o", path, "--force").fails(2, "replace the data");
        assertThat(run().status()).isEqualTo(2);
    }

    @Test
    void passesOnTheLibrarysWarningsAsLinesOfItsOwn() throws IOException {
        Path config = write("a.cntk", """
                reader = [
                    readerType = "CNTKTextFormatReader"
                    file = "%s"
                    input = [ d = [ dim = 2 ; format = "dense" ] ]
                ]
                """.formatted(write("a.ctf", "|d 1\n")));
        Result result = run("dump", config);
        assertThat(result.err())
                .startsWith("millrace: warning: ")
                .contains("zeros")
                .hasLineCount(1);
        assertThat(result.out()).isEqualTo("{\"d\":[[1.0,0.0]]}\n");
        assertThat(result.status()).isZero();
    }

    @Test
    void showsAStackTraceOnlyWithDebug() {
        assertThat(run("dump", folder.resolve("none"), "--debug").err()).contains("at io.millrace.");
    }

    @Test
    void wordsTheJvmsOwnFailures() {
        assertThat(Failure.of(new AccessDeniedException("a.mill")).lines().get(0))
                .startsWith("a.mill: permission");
        assertThat(Failure.of(new OutOfMemoryError("Java heap space")).lines().get(0))
                .contains("-Xmx");
        assertThat(Failure.of(new InternalError("a fault occurred in an unsafe memory access operation"))
                        .lines()
                        .get(0))
                .contains("cut short", "--positional-reads");
    }

    @ParameterizedTest
    @ValueSource(strings = {"demo", "convert", "inspect", "dump", "batches", "scan", "verify", "recover", "preview"})
    void givesHelpWithExamples(String command) {
        assertThat(run(command, "--help").lines())
                .anyMatch(line -> line.startsWith("  millrace " + command + " "))
                .isEqualTo(run("help", command).lines());
    }

    @Test
    void runsTheDemoAndKeepsItsFilesForOtherCommands() {
        Path kept = folder.resolve("kept");
        String report = run("demo", "--keep", kept).out();
        assertThat(report)
                .containsPattern("Held-out accuracy: (7[5-9]|8\\d)\\.\\d%")
                .contains("records/s");
        run("preview", kept.resolve("train.mill"), "-o", folder.resolve("page.html"))
                .lines();
        assertThat(folder.resolve("page.html")).content().contains("Ankle boot");
        run("demo", "--keep", kept).fails(1, "--force");
        run("demo", "--data", folder).fails(1, "train-images-idx3-ubyte");
    }
}
