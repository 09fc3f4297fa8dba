package io.millrace.formats.adios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.Recovery;
import io.millrace.WriteOptions;
import io.millrace.formats.Contents;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BpRecoveryTest {
    @TempDir
    Path temporary;

    @Test
    void pointsFromAFileWithoutItsIndexToRecovery() throws IOException {
        Path unnamed = Files.move(Samples.withoutIndex(Samples.path("rows.bp"), temporary), temporary.resolve("data"));
        assertThatThrownBy(() -> Dataset.open(unnamed))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("millrace recover");
    }

    @Test
    void losesNothingWhenOnlyTheIndexIsGone() throws IOException {
        for (String name : List.of("rows.bp", "kinds.bp", "packed.bp", "subfiles.bp")) {
            Path damaged = Samples.withoutIndex(Samples.path(name), temporary);
            byte[] before = Files.readAllBytes(damaged);
            assertThat(recover(damaged, "new-" + name).losses()).allMatch(loss -> loss.contains("\"holed\""));
            assertThat(BpContents.of(temporary.resolve("new-" + name))).isEqualTo(BpContents.of(Samples.path(name)));
            assertThat(damaged).hasBinaryContent(before);
        }
    }

    @Test
    void recoversFromTheFolderOfSubfilesAlone() throws IOException {
        Files.delete(Samples.withoutIndex(Samples.path("subfiles.bp"), temporary));
        assertThat(recover(temporary.resolve("subfiles.bp.dir"), "new.bp")).isEqualTo(new Recovery(3, List.of()));
    }

    @Test
    void noticesThatTheLastSubfileIsGone() throws IOException {
        Path damaged = Samples.withoutIndex(Samples.path("subfiles.bp"), temporary);
        Files.write(damaged, Files.readAllBytes(Samples.path("subfiles.bp")));
        Files.delete(temporary.resolve("subfiles.bp.dir/subfiles.bp.1"));
        assertThat(recover(damaged, "new.bp").losses()).anyMatch(loss -> loss.contains("only 3 of the 6"));
    }

    @Test
    void saysWhichVariablesADatasetLeavesOut() throws IOException {
        Recovery recovery = recover(Samples.withoutIndex(Samples.path("kinds.bp"), temporary), "new.mill");
        assertThat(recovery.losses())
                .anyMatch(loss -> loss.startsWith("variable \"ragged\" is left out, since it is a local array"));
        try (Dataset recovered = Dataset.open(temporary.resolve("new.mill"));
                Dataset original = Dataset.open(Samples.path("kinds.bp"))) {
            assertThat(Contents.records(recovered)).isEqualTo(Contents.records(original));
        }
    }

    @Test
    void keepsWholeStepsInADatasetAndWholeBlocksInABpFile() throws IOException {
        byte[] bytes = Files.readAllBytes(Samples.path("rows.bp"));
        int insideLastBlock = Samples.dataBytes(Samples.path("rows.bp")) - 16;
        Path damaged = Files.write(temporary.resolve("cut.bp"), Arrays.copyOf(bytes, insideLastBlock));

        assertThat(recover(damaged, "new.mill").losses()).anyMatch(loss -> loss.startsWith("step 2 is left out"));
        assertThat(recover(damaged, "new.bp").losses()).contains("variable \"halves\" lacks blocks in steps [2]");
        try (Dataset steps = Dataset.open(temporary.resolve("new.mill"));
                BpFile copy = BpFile.open(temporary.resolve("new.bp"))) {
            assertThat(Contents.column(steps, "halves"))
                    .containsExactly(Samples.cells(0, 5, 0, 4), Samples.cells(5, 10, 0, 4));
            assertThat(BpContents.values(copy.variable("images"))).hasSize(3).endsWith(Samples.cells(10, 15, 0, 4));
        }
        assertThat(recover(temporary.resolve("new.bp"), "again.bp").losses())
                .containsExactly("variable \"halves\" lacks blocks in steps [2]");
    }

    @Test
    void findsTheStepsAfterAHoleAndTrustsNoBlockThatReachesIntoIt() throws IOException {
        byte[] bytes = Files.readAllBytes(Samples.path("rows.bp"));
        int hole;
        try (BpFile file = BpFile.open(Samples.path("rows.bp"))) {
            hole = (int) file.variable("images").blocks(1).get(1).payload.position() + 2;
        }
        Arrays.fill(bytes, hole, hole + 64, (byte) 0);

        assertThat(recover(Files.write(temporary.resolve("holed.bp"), bytes), "new.mill")
                        .losses())
                .anyMatch(loss -> loss.contains("lacks its last 3 blocks"));
        try (Dataset steps = Dataset.open(temporary.resolve("new.mill"))) {
            assertThat(Contents.column(steps, "images"))
                    .containsExactly(Samples.cells(0, 5, 0, 4), Samples.cells(10, 15, 0, 4));
        }
    }

    @Test
    void neverWritesOverASubfile() throws IOException {
        Path damaged = Samples.withoutIndex(Samples.path("subfiles.bp"), temporary);
        assertThatThrownBy(() -> recover(damaged, "subfiles.bp.dir/subfiles.bp.1"))
                .hasMessageContaining("is part of");
    }

    @Test
    void refusesAFolderThatIsNotNamedAsOneOfSubfiles() throws IOException {
        Path folder = Files.createDirectory(temporary.resolve("a"));
        ReadOptions asBp = ReadOptions.defaults().withFormat("adios-bp");
        assertThatThrownBy(() -> Recovery.run(folder, temporary.resolve("new.bp"), asBp, WriteOptions.defaults()))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("is no folder of BP subfiles");
    }

    private Recovery recover(Path damaged, String output) throws IOException {
        return Recovery.run(
                damaged,
                temporary.resolve(output),
                ReadOptions.defaults(),
                WriteOptions.defaults().withReplace(true));
    }
}
