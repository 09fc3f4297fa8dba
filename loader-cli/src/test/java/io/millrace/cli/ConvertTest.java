package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConvertTest extends CommandTest {
    private Path out;

    @BeforeEach
    void nameOutput() {
        out = folder.resolve("out.mill");
    }

    @Test
    void concatenatesTablesWhoseInferredTypesDifferWithoutLoss() throws IOException {
        Path whole = write("a.csv", "n,code,flag\n1,1.50,true\n2,12,false\n");
        Path other = write("b.csv", "n,code,flag\n2.5,x7,3\n,y,4\n");
        run("convert", "-o", out, whole, other).lines();
        assertThat(run("dump", out).lines())
                .containsExactly(
                        "{\"n\":1.0,\"code\":\"1.50\",\"flag\":\"true\"}",
                        "{\"n\":2.0,\"code\":\"12\",\"flag\":\"false\"}",
                        "{\"n\":2.5,\"code\":\"x7\",\"flag\":\"3\"}",
                        "{\"n\":\"NaN\",\"code\":\"y\",\"flag\":\"4\"}");
    }

    @Test
    void concatenatesListsOfDifferentLengths() throws IOException {
        run("convert", "-o", out, write("a.jsonl", "{\"t\":[1,2]}\n"), write("b.jsonl", "{\"t\":[3]}\n"))
                .lines();
        assertThat(run("dump", out).each("t")).containsExactly(List.of(1, 2), List.of(3));
    }

    @Test
    void refusesToWidenAnIntegerThatAFloatWouldChange() throws IOException {
        run("convert", "-o", out, write("a.csv", "n\n9007199254740993\n"), write("b.csv", "n\n0.5\n"))
                .fails(1, "9007199254740993");
        assertThat(files()).containsOnly("a.csv", "b.csv");
    }

    @Test
    void joinsNamedArraysAndCastsThem() throws IOException {
        run("convert", "-o", out, "a=" + idx("a", 1, 2), "b=" + idx("b", 3, 4), "--type", "b=float32")
                .lines();
        assertThat(run("dump", out).json()).containsExactly(parse("{'a':1,'b':3.0}"), parse("{'a':2,'b':4.0}"));
    }

    @Test
    void readsOnlyTheChosenColumnsWhateverIsSaidOfTheOthers() throws IOException {
        Path table = write("a.jsonl", "{\"a\":1,\"b\":[1]}\n{\"a\":2,\"b\":3}\n");
        run("convert", "-o", out, table, "--columns", "a", "--type", "b=uint8").lines();

        assertThat(run("dump", table, "--columns", "a").lines())
                .containsExactly("{\"a\":1}", "{\"a\":2}")
                .isEqualTo(run("dump", out).lines());
    }

    @Test
    void refusesArraysOfDifferentLengthsAndValuesThatDoNotFit() throws IOException {
        String a = "a=" + idx("a", 1, 200);
        run("convert", "-o", out, a, "b=" + idx("b", 3)).fails(1, "records");
        run("convert", "-o", out, a, "--type", "a=int8").fails(1, "200", "int8");
        run("convert", "-o", out, a, "--type", "c=int8").fails(2, "no column \"c\"");
        assertThat(files()).containsOnly("a", "b");
    }

    @Test
    void takesTypesFromAnotherDataset() throws IOException {
        Path model = folder.resolve("model.mill");
        run("convert", "-o", model, write("a.csv", "n;m\n1;2\n"), "--type", "n=float32", "--separator", ";")
                .lines();
        Result fewer = run("convert", "-o", out, "n=" + idx("b", 3), "--like", model);
        assertThat(fewer.out()).contains("  n float32");
        assertThat(fewer.err()).contains("warning", "(n) in one and (n, m) in the other");
        assertThat(fewer.status()).isZero();
        assertThat(run("dump", write("c.csv", "n,m\n3,4\n"), "--like", model).json())
                .containsExactly(parse("{'n':3.0,'m':4}"));
    }

    @Test
    void replacesAFileOnlyIfForced() throws IOException {
        Path table = write("a.csv", "n\n1\n");
        Files.writeString(out, "mine");
        run("convert", "-o", out, table).fails(1, "out.mill already exists", "--force");
        assertThat(out).hasContent("mine");
        run("convert", "-o", out, table, "--force").lines();
        assertThat(run("dump", out).each("n")).containsExactly(1);
    }

    @Test
    void appendsShardsInTheFoldersTypes() throws IOException {
        Path shards = folder.resolve("shards");
        run("convert", "-o", shards, "--append", write("a.csv", "n\n0.5\n")).lines();
        run("convert", "-o", shards, "--append", write("b.csv", "n\n2\n")).lines();
        run("convert", "-o", shards, "--append", write("c.csv", "n,m\n2,3\n")).fails(1, "n, m");
        assertThat(run("dump", shards).each("n")).containsExactly(0.5, 2.0);
    }

    @Test
    void appendsMissingBoolsOnceTheyAreFilled() throws IOException {
        Path shards = folder.resolve("shards");
        Path gaps = write("b.csv", "n,flag\n2,\n3,true\n");
        run("convert", "-o", shards, "--append", write("a.csv", "n,flag\n1,true\n"))
                .lines();

        run("convert", "-o", shards, "--append", gaps).fails(1, "--fill flag=0");
        run("convert", "-o", shards, "--append", gaps, "--fill", "flag=0").lines();

        assertThat(run("dump", shards).each("flag")).containsExactly("true", "false", "true");
    }

    @Test
    void aRefusedFirstAppendLeavesNoFolder() throws IOException {
        run("convert", "-o", folder.resolve("shards"), "--append", write("a.csv", "n,m\n1,2\n3\n4,5\n"))
                .fails(1, "line 3");

        assertThat(folder.resolve("shards")).doesNotExist();
    }

    @Test
    void writesTheFormatThatTheExtensionNames() throws IOException {
        Path data = numbered("data.mill", 4);
        run("convert", "-o", folder.resolve("a.cwds"), data).lines();
        assertThat(run("dump", folder.resolve("a.cwds")).each("tokens"))
                .isEqualTo(run("dump", data).each("tokens"));
        run("convert", "-o", folder.resolve("a.txt"), data).fails(2, ".mill, .cbf or .cwds");
        run("convert", "-o", folder.resolve("no/a.mill"), data).fails(1, "folder does not exist");
    }

    @Test
    void listsTheColumnsAsTheOutputHoldsThem() throws IOException {
        assertThat(run("convert", "-o", folder.resolve("a.cbf"), numbered("data.mill", 4), "--columns", "label")
                        .lines())
                .endsWith("  label float32[*,1]")
                .hasSize(2);
    }

    @Test
    void refusesAnArchiveThatFailsItsChecksum() throws IOException {
        String header = "{'descr': '|u1', 'fortran_order': False, 'shape': (4,), }\n";
        byte[] array = ("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header + "good")
                .getBytes(StandardCharsets.ISO_8859_1);
        CRC32 checksum = new CRC32();
        checksum.update(array);
        ZipEntry entry = new ZipEntry("x.npy");
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(array.length);
        entry.setCrc(checksum.getValue());
        Path archive = folder.resolve("a.npz");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(entry);
            zip.write(array);
        }
        String altered = Files.readString(archive, StandardCharsets.ISO_8859_1).replace("good", "gold");
        Files.writeString(archive, altered, StandardCharsets.ISO_8859_1);
        run("convert", "-o", out, archive).fails(1, "x.npy", "CRC-32");
        assertThat(out).doesNotExist();
    }

    private Path idx(String name, int... values) throws IOException {
        byte[] bytes = new byte[8 + values.length];
        bytes[2] = 8;
        bytes[3] = 1;
        bytes[7] = (byte) values.length;
        for (int i = 0; i < values.length; i++) {
            bytes[8 + i] = (byte) values[i];
        }
        return Files.write(folder.resolve(name), bytes);
    }
}
