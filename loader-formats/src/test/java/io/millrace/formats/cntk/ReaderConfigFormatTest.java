package io.millrace.formats.cntk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("NullAway.Init")
class ReaderConfigFormatTest {
    private static final String BINARY = "readerType = CNTKBinaryReader; file = $dir$/data.cbf; ";
    private static final String TEXT = "file = $dir$/data.ctf; input = [a = [dim = 1; format = dense]]; ";
    private static final String COMPOSITE =
            "deserializers = ({type = CNTKBinaryFormatDeserializer; file = $dir$/data.cbf}); ";

    @TempDir
    Path temp;

    @BeforeEach
    void writeData() throws IOException {
        Schema schema = Schema.of(Column.of("x", ElementType.FLOAT64), Column.of("y", ElementType.FLOAT64, 2));
        Fixtures.write(temp.resolve("data.cbf"), schema, 3, (writer, record) -> {
            writer.column(0).put(0.1);
            writer.column(1).put(new double[] {record, 2});
        });
        Files.writeString(temp.resolve("data.ctf"), "0 |a 1\n0 |a 2\n");
    }

    @Test
    void readsATrainingScriptAsPeopleWriteIt() throws IOException {
        Files.writeString(temp.resolve("common.cntk"), "Precision = \"float\"\r\nseed = 7 # for all\r\n");
        String script = "include=" + temp.resolve("common.cntk") + "\n" + """
                command = prepare:Train:test
                modelPath = "$undefined$/model"
                prepare = [ action = "none" ]
                train = {
                    BrainScriptNetworkBuilder = {
                        model (x) = { h = Dense {10} (x) ; s = "]" }.h // it's another language
                    }
                    SGD = [ minibatchSize = 128*2:1024 ]
                    reader = [
                        readerType = "CNTKBinaryReader" file = "$data$"  # two on a line
                        randomizationSeed = $SEED$, randomizationWindow = 30
                        sampleBasedRandomizationWindow
                        input = [|Features = {alias = "x"}|x = [alias = y]]
                    ]
                }
                test = [ reader = [ file = "$dir$/data.ctf" ; input = $streams$ ] ]
                streams = [ a = [ dim = 1 ; format = "Dense" ] ]
                data = "$dir$/data.cbf"
                test = [ precision = double ]
                """;
        try (Dataset data = Dataset.open(write(script))) {
            assertThat(data.schema()).hasToString("Features float32[*,1], x float32[*,2]");
            assertThat(data.record(2).value("Features").getDouble(0)).isEqualTo((double) 0.1f);
            assertThat(data.shuffle()).hasToString("seed 7, window 30 samples");
        }
        try (Dataset data = Dataset.open(write(script), ReadOptions.defaults().withSetting("section", "test"))) {
            assertThat(data.schema()).hasToString("a float64[*,1]");
        }
        ReadOptions overridden =
                ReadOptions.defaults().withSetting("arguments", "seed=8").withSetting("randomizationWindow", "5");
        try (Dataset data = Dataset.open(write(script), overridden)) {
            assertThat(data.shuffle()).hasToString("seed 8, window 5 samples");
        }
    }

    @Test
    void givesWindowsCntksMeaning() throws IOException {
        Map<String, String> shuffles = Map.of(
                BINARY,
                "seed 0, window 128 chunks",
                BINARY + "randomizationWindow = 3",
                "seed 0, window 3 chunks",
                BINARY + "randomizationWindow = default",
                "seed 0, window 128 chunks",
                BINARY + "sampleBasedRandomizationWindow = T",
                "seed 0, window all",
                BINARY + "randomizationWindow = 0",
                "file order",
                BINARY + "randomize\u00a0= None",
                "file order",
                TEXT + "chunkSizeInBytes = 1048576",
                "seed 0, window 4096 chunks",
                COMPOSITE,
                "seed 0, window all",
                COMPOSITE + "randomizationWindow = 3",
                "seed 0, window 3 samples");
        for (Map.Entry<String, String> shuffle : shuffles.entrySet()) {
            try (Dataset data = openReader(shuffle.getKey())) {
                assertThat(data.shuffle()).as(shuffle.getKey()).hasToString(shuffle.getValue());
            }
        }
    }

    @Test
    void refusesByNameWhatItCannotHonour() {
        Map<String, String> faults = Map.ofEntries(
                Map.entry(BINARY + "precision = half", "precision is \"half\""),
                Map.entry(BINARY + "randomize = auto", "randomize is \"auto\""),
                Map.entry(BINARY + "randomizationWindow = -1", "randomizationWindow is \"-1\""),
                Map.entry(BINARY + "readerType = HTKMLFReader", "readerType is \"HTKMLFReader\""),
                Map.entry(COMPOSITE + "truncated = true", "truncated is \"true\""),
                Map.entry("deserializers = ({type = a} : {type = b})", "deserializers lists 2"),
                Map.entry(TEXT + "input = [b = [dim = 1]]", "\"b\" needs dim and format"),
                Map.entry(TEXT + "input = [b = [alias = a; dim = 1; format = dense]]", "two streams have the alias"),
                Map.entry(TEXT + "file = nowhere.ctf", "starts at the working folder"),
                Map.entry(TEXT + "file = $nowhere$", "$nowhere$ is not defined"),
                Map.entry(TEXT + "file = $loop$; loop = $loop$$loop$", "defined by itself"),
                Map.entry(TEXT + "maxErrors =", "maxErrors has no value"),
                Map.entry(TEXT + "input = [", "never closed"));
        faults.forEach((keys, fault) -> assertThatThrownBy(() -> openReader(keys))
                .as(keys)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("job.cntk, line 2: ", fault));
        assertThatThrownBy(() -> openReader(TEXT + "frameMode = true")).hasMessageContaining("frameMode allows one");
    }

    @Test
    void asksWhichOfSeveralReadersIsMeant() {
        assertThatThrownBy(() -> Dataset.open(write("a = [reader = []]\nb = [reader = []]")))
                .hasMessageContaining("readers in [a, b]; name one in the setting section");
    }

    @Test
    void keepsDataInMemoryWhateverHappensToTheFile() throws IOException {
        try (Dataset data = openReader(BINARY + "keepDataInMemory = true")) {
            Path file = temp.resolve("data.cbf");
            Files.write(file, new byte[(int) Files.size(file)], StandardOpenOption.WRITE);
            assertThat(data.record(2).value("x").getDouble(0)).isEqualTo(0.1);
        }
    }

    @Test
    void logsAsMuchAsTheTraceLevelSays() throws IOException {
        Logger logger = Logger.getLogger("io.millrace");
        List<Level> heard = new ArrayList<>();
        logger.setFilter(record -> !heard.add(record.getLevel()));
        try {
            for (int level = 0; level <= 2; level++) {
                heard.clear();
                openReader(BINARY + "input = [z = [alias = absent]]; traceLevel = " + level)
                        .close();
                assertThat(heard).isEqualTo(List.of(Level.WARNING, Level.INFO).subList(0, level));
            }
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    void refusesAFewBytesThatAskForVastWork() {
        Map<String, String> faults = Map.of(
                TEXT.replace("dim = 1", "dim = 100000000"),
                "check its dim of 100000000",
                TEXT.replace("dim = 1", "dim = 300000000"),
                "limit of 1 GiB",
                BINARY + "$v$ = 1;".repeat(300),
                "grows past 1 MiB");
        faults.forEach((keys, fault) -> assertThatThrownBy(
                        () -> Dataset.open(write("v = " + "x".repeat(4000) + "\nreader = [" + keys + "]")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(fault));
    }

    @Test
    void survivesEveryCutAndFlippedByte() throws IOException {
        Path file = write("v = 3 # c\nreader = [" + COMPOSITE + "randomizationWindow = \"$v$\"]");
        assertThat(Damaging.reading(file).cutAtEachLength().refused()).isPositive();
        assertThat(Damaging.reading(file).flipEachByte(0x01, 0x80, 0xFF).refused())
                .isPositive();
    }

    private Dataset openReader(String keys) throws IOException {
        return Dataset.open(write("reader = [ " + keys + " ]"));
    }

    private Path write(String text) throws IOException {
        return Files.writeString(temp.resolve("job.cntk"), "dir = \"" + temp + "\"\n" + text);
    }
}
