package io.millrace.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.Format.Match;
import io.millrace.formats.internal.table.TableTests;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvImportTest extends TableTests {
    private static final String CLEAN = "id,name,price\n1,Zoë,1.5\n2,\"b, c\",-20.25\n";
    private static final List<Map<String, Object>> RECORDS =
            List.of(Map.of("id", 1L, "name", "Zoë", "price", 1.5), Map.of("id", 2L, "name", "b, c", "price", -20.25));

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "\ufeffid,name,price\r\n1,Zoë,1.5\r\n2,\"b, c\",-20.25",
                "id\tname\tprice\r1\tZoë\t1.5\r2\tb, c\t-20.25\r",
                "id|name|price\n1|Zoë|1.5\n2|b, c|-20.25\n",
                "id;name;price\n1;Zoë;1,5\n2;b, c;-20,25\n",
                "sep=;\nid;name;price\n1;Zoë;1.5\n2;b, c;-20.25\n",
                "\"id\",\"name\",\"price\"\n\"1\",\"Zoë\",\"1,5\"\n\"2\",\"b, c\",\"-20,25\"\n",
                "id, name, price\n1, Zoë, 1.5\n2, \"b, c\", -20.25\n",
                "id, name, price\n1, Zoë, 1.5\n2,\"b, c\", \u221220.25\n",
                "\nid,name,price\n\n1,Zoë,1.5\n  \n2,\"b, c\",-20.25\n,,\n\n",
                "id,name,price,\n1,Zoë,1.5,\n2,\"b, c\",-20.25,\n",
                "id,name,price\n1,Zoë,1.5,\n2,\"b, c\",-20.25,\n",
                "Prices of 2024\n" + CLEAN,
                "Prices,,\nRows,2,\n,,\n" + CLEAN,
                "# made by hand\n" + CLEAN
            })
    void readsAFileAsPeopleSaveIt(String text) throws IOException {
        assertThat(csv(text).records()).isEqualTo(RECORDS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"|", ";", "'", "#"})
    void takesTheQuoteForNoSeparator(String quote) throws IOException {
        assertThat(csv(CLEAN.replace("\"", quote), "quote=" + quote).records()).isEqualTo(RECORDS);
    }

    @Test
    void separatesCellsByNeitherTheQuoteNorALineEnd() throws IOException {
        assertThat(csv("sep=\r\r1\r2\r").column("sep=")).containsExactly(1L, 2L);
        assertThat(csv("a\n,1,\n", "quote=,").column("a")).containsExactly(1L);
        assertThat(csv("x\ty\n1\t2\n", "separator=tab", "quote=a").column("y")).containsExactly(2L);
        String declared = "sep=\"\na\"b\n1\"2\n";
        assertRefused(() -> csv(declared), "line 1", "setting quote");
        assertThat(csv(declared, "quote=none").column("b")).containsExactly(2L);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> csv(CLEAN, "separator=comma", "quote=,"))
                .withMessageContaining("other than the quote");
    }

    @Test
    void readsGzipAndFilesOfAnyName() throws IOException {
        assertThat(read(write("table.gz", CLEAN), options()).records()).isEqualTo(RECORDS);
        assertThat(read(write("table.data", CLEAN), options()).records()).isEqualTo(RECORDS);
    }

    @Test
    void refusesAGzipFileThatIsCutShort() throws IOException {
        Path path = write("table.csv.gz", CLEAN + "3,d,4\n".repeat(20_000));
        byte[] bytes = Files.readAllBytes(path);
        Files.write(path, Arrays.copyOf(bytes, bytes.length - 6));
        assertRefused(() -> read(path, options()), "cut short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0,1\n2,3\n", "0;1\n2;3", " 0   1\n 2   3\n", "# x y\n0 1\n2 3\n"})
    void keepsTheFirstRowOfAFileWithoutAHeader(String text) throws IOException {
        assertThat(csv(text).records()).containsExactly(Map.of("c0", 0L, "c1", 1L), Map.of("c0", 2L, "c1", 3L));
    }

    @Test
    void tellsAFirstRecordFromAHeaderByTheRowsBelow() throws IOException {
        assertThat(csv("5.1,setosa\n4.9,setosa\n").column("c0")).containsExactly(5.1, 4.9);
        assertThat(csv("1,5;2,5\n3,5;4,5\n").column("c1")).containsExactly(2.5, 4.5);
        assertThat(csv("NA,1,\n2,3,4\n").column("c2")).containsExactly(Double.NaN, 4.0);
        assertThat(csv("label,0,1\n7,5,5\n").types()).isEqualTo("label int64, 0 int64, 1 int64");
        assertThat(csv(",a\n0,x\n1,y\n").types()).isEqualTo("c0 int64, a text");
        assertThat(csv("a,b\nc,d\n", "header=false", "names=x,y").column("y")).containsExactly("b", "d");
    }

    @Test
    void namesTheSettingThatSettlesAnAmbiguity() throws IOException {
        assertSettled("a\tb\n1,234\t1\n", "decimal=,", "a", 1.234);
        assertSettled("a\tb\n1,234\t1\n", "thousands=,", "a", 1234L);
        assertSettled("a;b\n1.234;1,5\n", "thousands=.", "a", 1234L);
        assertSettled("a;b\n1 234,5;1\n", "thousands=space", "a", 1234.5);
        assertSettled("a,b;c\nd,e;f\n", "separator=;", "c", "f");
        assertSettled("price\n1,5\n", "separator=;", "price", 1.5);
        assertSettled("land,2019,2020\nDE,1.5,2.5\n", "header=true", "2020", 2.5);
        assertSettled("0,1\n0.5,1.5\n", "header=true", "1", 1.5);
        assertRefused(() -> csv("A7,5\n1,6\n"), "line 1", "setting header");
        assertSettled("Title\na,b\nc,d\n", "skip=1", "b", "d");
        assertSettled("Size,Mass\nheight,weight\n1,2\n", "skip=1", "weight", 2L);
        assertSettled("a\tb\n\"x\" y\t1\n", "quote=none", "a", "\"x\" y");
        assertSettled("a,a\n1,2\n", "names=a,b", "b", 2L);
    }

    @Test
    void takesNoRowOfUnitsOrTotalsForARecord() throws IOException {
        String units = "id,mass\n,kg\n1,2.5\n";
        assertRefused(() -> csv(units), "line 2", "skip=1", "names");
        assertThat(csv(units, "skip=1", "names=id,mass").column("mass")).containsExactly(2.5);
        assertRefused(() -> csv(CLEAN + "Total,,-18.75\n"), "line 4", "totals");
        assertRefused(() -> csv("name,n\nx,1\ny,2\nTotal,3\n"), "line 4", "totals");
        assertThat(csv("name,n\nTotal,1\nShell,2\n").column("n")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"All,41,7.5", "Summe,41,", ",41,7.5", "Gesamt,41,2.5"})
    void knowsTotalsByTheirNumbers(String last) throws IOException {
        String text = "site,n,mass\na,12,1.5\nb,20,2\nc,9,4\n" + last;

        assertRefused(() -> csv(text), "line 5", "totals=false");
        assertThat(csv(text, "totals=false").records()).hasSize(4);
        assertThat(read(write("t.csv", text), options().withSkipBad(fault -> {}))
                        .types())
                .isEqualTo("site text, n int64, mass float64");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,7\nb,9\nsum,4", "a,1\nb,2\nc,3", "a,10\nb,20\nc,30", "a,1\nb,1\nc,2", "a,1\nb,2\n,3"})
    void keepsALastRowThatIsNoTotal(String rows) throws IOException {
        assertThat(csv("word,n\n" + rows).records()).hasSize(3);
    }

    @Test
    void takesNeitherOneChanceSumForTotalsNorOneWordForAValue() throws IOException {
        assertThat(csv("name,age,income\nann,25,50000\nbob,30,60000\ncid,55,72000\n")
                        .records())
                .hasSize(3);
        assertThat(csv("word,tag\nmill,N\nrun,V\nword,N\nflour,N\ngrind,V\n").column("word"))
                .hasSize(5);
    }

    @Test
    void asksWhetherRecurringWordsAreNamesAndWhetherStrayQuotesAreText() throws IOException {
        String notes = "keep\tsee you\ndrop\twin a boat\nkeep\tbring flour\n";
        String pairs = "left\tright\n\"blue\tblau\ngreen\tgruen\ngrey\"\tgrau\n";

        assertRefused(() -> csv(notes), "setting header");
        assertThat(csv(notes, "header=false").records()).hasSize(3);
        assertRefused(() -> csv(pairs), "line 2", "quote=none");
        assertThat(csv(pairs, "quote=none").records()).hasSize(3);
        assertThat(csv(pairs, "quote=\"").records()).hasSize(1);
    }

    @Test
    void splitsAtRunsOfBlanksAndAtLongerSeparators() throws IOException {
        Path boats = write("boats.data", "12.0   4  1\t\"river\tskiff\"\n9.0    ?  1\t\"punt\"\n");
        Path grain = write("grain.data", "lot_a  0.41  wheat\nlot_b  0.07  rye\n");

        assertThat(read(boats, options()).column("c3")).containsExactly("river\tskiff", "punt");
        assertThat(read(grain, options("separator=space")).column("c1")).containsExactly(0.41, 0.07);
        assertThat(read(write("votes.dat", "1::20::4\n2::31::5\n"), options("separator=::"))
                        .column("c1"))
                .containsExactly(20L, 31L);
        assertThat(csv("a§b\né§2\n", "separator=§").column("a")).containsExactly("é");
        assertThat(csv("age,shift\n31, day\n45, night\n").column("shift")).containsExactly("day", "night");
    }

    @Test
    void readsAsManyColumnsAsADatasetHolds() throws IOException {
        assertThat(csv(("7,".repeat(16_384) + "7\n").repeat(2)).schema().columns())
                .hasSize(16_385);
        assertRefused(() -> csv("7,".repeat(Limits.COLUMNS) + "7\n"), "limit of 65536 columns");
    }

    @Test
    void takesProseForNoTable() throws IOException {
        Path prose = write("story.txt", "The mill stood still, and waited.\n\nThen, at last, the water came.\n");
        assertRefused(() -> read(prose, options()), "format text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void cutsALargeFileBetweenItsRowsWhateverItsQuotes(String end) throws IOException {
        Random random = new Random(5);
        List<String> cells =
                List.of("5\" nail", "\"a" + end + end + "\"\"b\"\"," + end + "\"", "\"\"", "é", "\"\"\"\"");
        List<String> texts = List.of("5\" nail", "a" + end + end + "\"b\"," + end, "", "é", "\"");
        int[] picks = random.ints(300_000, 0, cells.size()).toArray();
        String text = Arrays.stream(picks)
                .mapToObj(pick -> "1," + cells.get(pick) + end)
                .collect(Collectors.joining());

        assertThat(csv("n,t" + end + text).column("t"))
                .isEqualTo(Arrays.stream(picks).mapToObj(texts::get).toList());
        long line = 2 + text.lines().count();
        assertRefused(() -> csv("n,t" + end + text + "1"), "line " + line + ":");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bzip2", "xz", "zstd"})
    void readsOtherCompressionsInSeveralMembers(String name) throws IOException {
        Path path = folder.resolve("table." + name);
        for (String part : List.of(CLEAN.substring(0, 20), CLEAN.substring(20))) {
            try (OutputStream out = new CompressorStreamFactory()
                    .createCompressorOutputStream(
                            name, Files.newOutputStream(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND))) {
                out.write(part.getBytes(StandardCharsets.UTF_8));
            }
        }
        assertThat(read(path, options()).records()).isEqualTo(RECORDS);
        byte[] bytes = Files.readAllBytes(path);
        Files.write(path, Arrays.copyOf(bytes, bytes.length - 3));
        assertRefused(() -> read(path, options().withFormat("csv")), "cut short");
    }

    @Test
    void findsADecimalCommaFarDownTheFile() throws IOException {
        assertThat(csv("a;b\n" + "1;2\n".repeat(100_000) + "1;2,5\n").column("b"))
                .endsWith(2.0, 2.5);
    }

    @Test
    void keepsTextAsItIsWritten() throws IOException {
        assertThat(csv("a,b\n\"x\ny \"\"z\"\"\",1\n the ,2\n  ,3\n").column("a"))
                .containsExactly("x\ny \"z\"", " the ", "  ");
        assertThat(csv("a\n1\n\"\"\n").column("a")).containsExactly(1.0, Double.NaN);
    }

    @Test
    void refusesABrokenRowByItsLine() {
        assertRefused(() -> csv(CLEAN + "3,d\n"), "line 4", "2 cells");
        assertRefused(() -> csv(CLEAN + "3,d,4,5\n"), "line 4", "4 cells");
        assertRefused(() -> csv(CLEAN + "3,\"d,4\n4,e,5\n"), "line 4", "quote");
    }

    @Test
    void refusesBytesThatAreNotInTheEncodingByTheirLine() throws IOException {
        Path path = folder.resolve("table.csv");
        Files.writeString(path, "a,b\r\n" + "x,1\r\n".repeat(20_000) + "Zoë,2\r\n", StandardCharsets.ISO_8859_1);
        assertRefused(() -> read(path, options()), "line 20002", "UTF-8", "setting encoding");
        assertThat(read(path, options("encoding=windows-1252")).column("a")).endsWith("Zoë");
        Files.writeString(path, "\ufeff" + CLEAN, StandardCharsets.UTF_16LE);
        assertThat(read(path, options()).records()).isEqualTo(RECORDS);
    }

    @Test
    void takesOnlyTheColumnsAskedFor() throws IOException {
        assertThat(csv(CLEAN, "columns=price,id").types()).isEqualTo("id int64, price float64");
        assertThat(csv(CLEAN, "drop=id").column("price")).containsExactly(1.5, -20.25);
        assertThatIllegalArgumentException().isThrownBy(() -> csv(CLEAN, "columns=cost"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "|features 1 2\t|labels 0:1\n",
                "0\t|a 1 2\n",
                "0|a 1:2.5|b 3\n",
                "# a, b\nreader = [\n\tfile = \"a.ctf\"; x = 1\n]\n",
                "{\"a\": 1, \"b\": 2}\n",
                "\0\0\b\1\0\0\0\2,,",
                "Some words\nand more\n"
            })
    void leavesOtherContentToOtherFormats(String text) throws IOException {
        for (Path path : List.of(write("other", text), write("other.gz", text))) {
            assertThat(new CsvFormat().match(path, ByteBuffer.wrap(Files.readAllBytes(path))))
                    .isEqualTo(Match.NO);
        }
    }

    private void assertSettled(String text, String setting, String column, Object value) throws IOException {
        assertRefused(() -> csv(text), "setting", setting.substring(0, setting.indexOf('=')));
        assertThat(csv(text, setting).column(column)).containsExactly(value);
    }

    private Imported csv(String text, String... settings) throws IOException {
        return read(write("table.csv", text), options(settings));
    }
}
