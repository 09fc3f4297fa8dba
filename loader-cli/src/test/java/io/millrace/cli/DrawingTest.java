package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrawingTest extends CommandTest {
    @Test
    void resumesUnderAnotherBatchSizeAndWhenAskedUnderOtherWeights() throws IOException {
        Object[] paths = {numbered("a.mill", 60), numbered("b.mill", 60)};
        Path state = folder.resolve("state");
        List<Integer> ids =
                ids(run("batches", paths, "--weights", "1,1", "--batch-size", 10, "--limit", 4, "--save-state", state));

        run("batches", paths, "--weights", "1,4", "--resume", state).fails(1, "other weights", "add --new-weights");
        run("batches", paths, "--weights", "1,4", "--new-weights").fails(2, "--resume");
        List<Integer> rest = ids(run(
                "batches",
                paths,
                "--weights",
                "1,4",
                "--batch-size",
                25,
                "--limit",
                2,
                "--resume",
                state,
                "--new-weights"));

        assertThat(rest).hasSize(50).filteredOn(id -> id < 60).hasSize(10);
        assertThat(rest).doesNotHaveDuplicates().doesNotContainAnyElementsOf(ids);
    }

    @Test
    void weightsMayCountTokens() throws IOException {
        Object[] paths = {numbered("a.mill", 2), numbered("b.mill", 40)}; // They have 0.5 and 1.5 tokens a record.

        assertThat(ids(run("batches", paths, "--weights", "1,1", "--by-tokens")))
                .hasSize(160)
                .filteredOn(id -> id < 2)
                .hasSize(120);
        run("batches", paths, "--by-tokens").fails(2, "--weights");
    }

    @Test
    void samplesByWeightOrBalancesClasses() throws IOException {
        Path file = numbered("a.mill", 900);

        assertThat(ids(run("batches", file, "--sample-by", "label")))
                .hasSize(900)
                .noneMatch(id -> id % 3 == 0);
        List<Integer> balanced = ids(run("batches", file, "--where", "label=0 or id=1", "--balance", "label"));
        assertThat(Collections.frequency(balanced, 1)).isBetween(120, 180);
        run("batches", file, "--balance", "label", "--sample-by", "id").fails(2, "choose between");
        run("batches", file, "--balance", "lable").fails(2, "lable");
    }

    @ParameterizedTest
    @CsvSource({"cut, cut, 10", "truncate, truncated, 8", "drop, dropped, 6"})
    void tellsHowManyRecordsWereTooLong(String rule, String fate, int pieces) throws IOException {
        Object[] options = {numbered("a.mill", 8), "--pack", 2, "--overlong", rule};

        Result batches = run("batches", options);

        assertThat(ids(new Result(batches.status(), batches.out(), ""))).hasSize(pieces);
        assertThat(batches.err()).contains(fate + " 2 records longer than a row");
        assertThat(run("scan", options).err()).contains(fate + " 2 records");
    }

    private static List<Integer> ids(Result result) {
        return result.each("ids").stream()
                .flatMap(batch -> ((List<?>) batch).stream())
                .map(Integer.class::cast)
                .toList();
    }
}
