package io.millrace.formats.adios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.Recovery;
import io.millrace.WriteOptions;
import io.millrace.formats.Conformance;
import io.millrace.formats.Contents;
import io.millrace.schema.DataException;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Files that several releases of ADIOS wrote, against what ADIOS reads from them. */
class BpConformanceTest {
    private static final String EXPECTED = ".expected.json";
    private static final Pattern REFUSED = Pattern.compile("(blosc|zfp|szip).*");

    private final Path folder = Conformance.folder("adios");

    @TempDir
    Path temporary;

    @TestFactory
    Stream<DynamicTest> givesWhatAdiosReads() throws IOException {
        return files().stream().map(path -> dynamicTest(path.getFileName().toString(), () -> check(path)));
    }

    @TestFactory
    Stream<DynamicTest> recoversEverythingWithoutTheIndex() throws IOException {
        return files().stream()
                .filter(path -> !path.endsWith("adios2_bp3.bp"))
                .map(path -> dynamicTest(path.getFileName().toString(), () -> {
                    Path output = temporary.resolve("recovered-" + path.getFileName());
                    Recovery recovery = Recovery.run(
                            Samples.withoutIndex(path, temporary),
                            output,
                            ReadOptions.defaults(),
                            WriteOptions.defaults());
                    assertThat(recovery.losses()).isEmpty();
                    assertThat(BpContents.of(output)).isEqualTo(BpContents.of(path));
                }));
    }

    @Test
    void refusesToRecoverAdios2ByName() {
        assertThatThrownBy(() -> Recovery.run(
                        folder.resolve("adios2_bp3.bp"),
                        temporary.resolve("out.bp"),
                        ReadOptions.defaults(),
                        WriteOptions.defaults()))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("ADIOS2");
    }

    @Test
    void refusesBp4AndBp5ByName() {
        for (int version = 4; version <= 5; version++) {
            Path path = folder.resolve("unsupported/adios2_bp" + version + ".bp");
            assertThatThrownBy(() -> Dataset.open(path))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("format BP" + version);
        }
    }

    @Test
    void mergesTheHistogramsOfBlocks() throws IOException {
        try (BpFile file = BpFile.open(folder.resolve("histogram.bp"))) {
            BpVariable x = file.variable("x");
            assertThat(x.blocks().get(0).statistics().orElseThrow().histogram().counts())
                    .containsExactly(7L, 8L, 5L, 0L);
            assertThat(x.statistics().orElseThrow().histogram())
                    .isEqualTo(new BpStatistics.Histogram(List.of(0.0, 2.0, 5.0), List.of(7L, 8L, 12L, 13L)));
        }
    }

    @Test
    void givesTheMeansAndDeviationsThatBplsShows() throws IOException {
        try (BpFile file = BpFile.open(folder.resolve("stats_full.bp"))) {
            BpStatistics.Sums integers =
                    file.variable("i16").statistics().orElseThrow().sums();
            assertThat(integers.mean()).isEqualTo(-1.5);
            assertThat(integers.standardDeviation()).isCloseTo(3.45205, within(1e-5));
            for (String name : List.of("c64", "c128")) {
                BpStatistics complex = file.variable(name).statistics().orElseThrow();
                assertThat(complex.sums().mean()).isCloseTo(3.86857, within(1e-5));
                assertThat(complex.parts().get(0).min()).isEqualTo(-1.75);
            }
        }
    }

    @Test
    void measuresBlocksWhoseStoredExtremesAreNotFinite() throws IOException {
        try (BpFile file = BpFile.open(folder.resolve("nonfinite_minmax.bp"))) {
            assertThat(file.variable("nan_first").statistics()).contains(BpStatistics.ofRange(-1.0, 3.0));
            assertThat(file.variable("mixed").statistics()).contains(BpStatistics.ofRange(-2.0, 1.5));
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            List<Path> files = all.map(Path::toString)
                    .filter(name -> name.endsWith(EXPECTED))
                    .map(name -> Path.of(name.substring(0, name.length() - EXPECTED.length())))
                    .sorted()
                    .toList();
            assertThat(files).isNotEmpty();
            return files;
        }
    }

    private static void check(Path path) throws IOException {
        Map<String, Object> expected = BpContents.json(Path.of(path + EXPECTED));
        Map<String, Object> variables = BpContents.object(expected.get("variables"));
        try (Dataset data = Dataset.open(path)) {
            BpFile file = BpFile.behind(data).orElseThrow();
            assertThat(file.variables()).map(BpVariable::name).containsExactlyInAnyOrderElementsOf(variables.keySet());
            for (BpVariable variable : file.variables()) {
                check(data, variable, BpContents.object(variables.get(variable.name())));
                assertThat(data.schema().has(variable.name()))
                        .isNotEqualTo(file.leftOut().containsKey(variable.name()));
            }
            Map<String, Object> attributes = new HashMap<>();
            file.attributes().forEach((name, attribute) -> attributes.put(name, attribute.value()));
            assertThat(attributes).isEqualTo(expected.get("attributes"));
            assertThat(data.verify()).isEmpty();
        }
    }

    private static void check(Dataset data, BpVariable variable, Map<String, Object> expected) throws IOException {
        assertThat(variable.type()).as("%s", variable).hasToString((String) expected.get("type"));
        if (expected.containsKey("min")) {
            BpStatistics statistics = variable.statistics().orElseThrow();
            assertThat(List.of(statistics.min(), statistics.max()))
                    .as("%s", variable)
                    .isEqualTo(List.of(expected.get("min"), expected.get("max")));
        }
        Matcher refused = REFUSED.matcher(variable.name());
        Object values = expected.get(variable.kind() == BpVariable.Kind.LOCAL ? "blocks" : "steps");
        if (refused.matches()) {
            assertThatThrownBy(variable::read)
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("transform " + refused.group(1));
        } else if (expected.containsKey("steps") || expected.containsKey("blocks")) {
            assertThat(BpContents.values(variable)).as("%s", variable).isEqualTo(values);
            if (data.schema().has(variable.name())) {
                assertThat(Contents.column(data, variable.name())).isEqualTo(values);
            }
        } else {
            Statistics measured = variable.read().statistics(variable.name());
            assertThat(List.of(measured.min(), measured.max()))
                    .as("%s", variable)
                    .isEqualTo(List.of(expected.get("min"), expected.get("max")));
        }
    }
}
