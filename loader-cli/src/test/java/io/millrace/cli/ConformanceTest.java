package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command on files that libcw and ADIOS wrote. */
class ConformanceTest extends CommandTest {
    @ParameterizedTest
    @ValueSource(strings = {"libcw/mixed_types.cwds", "libcw/zero_len_dims.cwds", "libcw/odd_labels.cwds"})
    void dumpsWhatLibcwsReaderReturns(String name) throws IOException {
        assertThat(run("dump", file(name)).json())
                .isEqualTo(Files.readAllLines(file(name + ".expected.jsonl")).stream()
                        .map(CommandTest::parse)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"adios/types.bp", "adios/steps.bp", "adios/local_arrays.bp"})
    void dumpsAndInspectsBpVariables(String name) throws IOException {
        Object expected = parse(Files.readString(file(name + ".expected.json")));
        Object found = run("inspect", file(name), "--json").json().get(0);
        Map<?, ?> variables = (Map<?, ?>) at(expected, "variables");
        assertThat(variables).isNotEmpty().allSatisfy((variable, facts) -> {
            assertThat(run("dump", file(name), "--variable", variable).json())
                    .isEqualTo(at(facts, at(facts, "steps") == null ? "blocks" : "steps"));
            for (String key : at(facts, "min") == null ? List.of("type") : List.of("type", "min", "max")) {
                assertThat(at(found, "variables", (String) variable, key)).isEqualTo(at(facts, key));
            }
        });
    }

    @Test
    void readsBpByBoxAndByRows() {
        assertThat(run("dump", file("adios/steps.bp"), "--variable", "always", "--steps", "1:2", "--box", "0:2,3:4")
                        .lines())
                .containsExactly("[[249.0],[250.0]]");
        assertThat(run("inspect", file("adios/ml_images.bp"), "--rows", "images,labels", "--json")
                        .each("records"))
                .containsExactly(96);
    }

    @Test
    void convertsPartOfABpFileOnlyIfToldWhich() {
        Path out = folder.resolve("out.mill");
        run("convert", "-o", out, file("adios/steps.bp")).fails(1, "odd_steps", "once", "--columns");
        run("convert", "-o", out, file("adios/local_arrays.bp")).fails(1, "local array", "--rows");
        assertThat(out).doesNotExist();
        assertThat(run("convert", "-o", out, file("adios/steps.bp"), "--columns", "time")
                        .lines())
                .endsWith("  time float64");
    }

    private static Path file(String name) {
        String folder = System.getProperty("millrace.conformance", "");
        assumeFalse(folder.isEmpty(), "-Dmillrace.conformance is not set");
        return Path.of(folder, name);
    }
}
