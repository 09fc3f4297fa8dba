package io.millrace.formats.adios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.Damaging;
import io.millrace.schema.DataException;
import io.millrace.source.Access;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** BP has no checksums, so damage may change values. It must never do worse than that or a {@link DataException}. */
class BpDamageTest {
    private static final List<String> NAMES = List.of("rows.bp", "kinds.bp", "packed.bp");
    private static final ReadOptions UNMAPPED = ReadOptions.defaults().withAccess(Access.POSITIONAL);

    @TempDir
    Path temporary;

    private interface Check {
        void run(Path damaged, String name) throws IOException;
    }

    @Test
    void survivesFlippedBytes() throws IOException {
        flipEach(0xFF, 7, (damaged, name) -> readAll(damaged));
    }

    @Test
    void recoversOrRefusesAfterFlippedBytes() throws IOException {
        flipEach(0xFF, 149, this::recoverAndRead);
    }

    @Test
    @Tag("slow")
    void survivesEachFlippedBitAndByteAlsoInRecovery() throws IOException {
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            flipEach(1 << bit, 1, (damaged, name) -> readAll(damaged));
        }
        flipEach(0xFF, 1, (damaged, name) -> readAll(damaged));
        flipEach(0xFF, 1, this::recoverAndRead);
        flipEach(0x01, 1, this::recoverAndRead);
    }

    @Test
    @Tag("slow")
    void survivesSeveralChangedBytesAtOnce() throws IOException {
        Random random = new Random(1);
        for (int turn = 0; turn < 10_000; turn++) {
            String name = NAMES.get(turn % NAMES.size());
            byte[] bytes = Files.readAllBytes(Samples.path(name));
            int near = random.nextInt(bytes.length - 100);
            for (int left = 2 + random.nextInt(4); left > 0; left--) {
                bytes[near + random.nextInt(100)] = (byte) random.nextInt(random.nextBoolean() ? 13 : 256);
            }
            Path damaged = Files.write(temporary.resolve(name), bytes);
            boolean inData = near < Samples.dataBytes(Samples.path(name));
            run(inData ? this::recoverAndRead : (path, unused) -> readAll(path), damaged, name, "in turn " + turn);
        }
    }

    @Test
    void refusesAFileCutAtAnyLength() throws IOException {
        cutEach(
                1,
                (damaged, name) -> assertThatThrownBy(() -> BpFile.open(damaged, Access.POSITIONAL))
                        .isInstanceOf(DataException.class)
                        .hasMessageContaining("millrace recover"));
    }

    @Test
    void recoversOnlyTrueBlocksFromCutFiles() throws IOException {
        cutEach(149, this::checkRecoveredBlocks);
    }

    @Test
    @Tag("slow")
    void recoversOnlyTrueBlocksFromAFileCutAtAnyLength() throws IOException {
        cutEach(1, this::checkRecoveredBlocks);
    }

    private void flipEach(int mask, int stride, Check check) throws IOException {
        for (String name : NAMES) {
            assertThat(damaging(name, check).every(stride).flipEachByte(mask).refused())
                    .isZero();
        }
    }

    private void cutEach(int stride, Check check) throws IOException {
        for (String name : NAMES) {
            assertThat(damaging(name, check).every(stride).cutAtEachLength().refused())
                    .isZero();
        }
    }

    /** A check catches the refusals that it allows. */
    private Damaging damaging(String name, Check check) throws IOException {
        Path file = Files.write(temporary.resolve(name), Files.readAllBytes(Samples.path(name)));
        return Damaging.using(file, () -> check.run(file, name));
    }

    private static void run(Check check, Path damaged, String name, String damage) {
        try {
            check.run(damaged, name);
        } catch (IOException | RuntimeException | AssertionError e) {
            throw new AssertionError(name + " " + damage + ": " + e, e);
        }
    }

    private static void readAll(Path path) throws IOException {
        long size = Files.size(path);
        allowingRefusal(() -> {
            try (BpFile file = BpFile.open(path, Access.POSITIONAL)) {
                for (BpVariable variable : file.variables()) {
                    allowingRefusal(variable::statistics);
                    allowingRefusal(() -> scan(variable.read(), size));
                    if (variable.kind() != BpVariable.Kind.SCALAR) {
                        allowingRefusal(() -> scan(file.byRows(List.of(variable.name())), size));
                    }
                }
                file.bySteps(file.allSteps()).source().fingerprint();
            }
        });
    }

    private static void scan(Dataset data, long fileBytes) {
        long bytes = 0;
        for (Cursor cursor = data.cursor(); cursor.next(); ) {
            bytes += Math.max(1, cursor.value(0).asDirectBuffer().capacity());
        }
        assertThat(bytes).isLessThanOrEqualTo(2 * fileBytes);
    }

    private void recoverAndRead(Path damaged, String name) throws IOException {
        allowingRefusal(() -> recover(damaged, "new.mill"));
        allowingRefusal(() -> {
            recover(damaged, "new.bp");
            readAll(temporary.resolve("new.bp"));
        });
    }

    /** The blocks saved are the first of the true ones, and all of them once the data is whole. */
    private void checkRecoveredBlocks(Path damaged, String name) throws IOException {
        boolean whole = Files.size(damaged) >= Samples.dataBytes(Samples.path(name));
        try (BpFile original = BpFile.open(Samples.path(name), Access.POSITIONAL)) {
            long firstBlock =
                    original.variables().get(0).blocks().get(0).payload.position();
            if (Files.size(damaged)
                    < firstBlock
                            + original.variables()
                                    .get(0)
                                    .blocks()
                                    .get(0)
                                    .payload
                                    .rawBytes()) {
                assertThatThrownBy(() -> recover(damaged, "new.bp")).hasMessageContaining("no intact BP variable");
                return;
            }
            recover(damaged, "new.bp");
            try (BpFile saved = BpFile.open(temporary.resolve("new.bp"), Access.POSITIONAL)) {
                for (BpVariable variable : whole ? original.variables() : saved.variables()) {
                    List<Object> expected = BpContents.blocks(original.variable(variable.name()));
                    List<Object> found = BpContents.blocks(saved.variable(variable.name()));
                    assertThat(found).isEqualTo(whole ? expected : expected.subList(0, found.size()));
                }
            }
        }
    }

    private void recover(Path damaged, String output) throws IOException {
        new BpFormat()
                .recover(
                        damaged,
                        temporary.resolve(output),
                        UNMAPPED,
                        WriteOptions.defaults().withReplace(true));
    }

    private static void allowingRefusal(Damaging.Use use) throws IOException {
        try {
            use.run();
        } catch (DataException e) {
            assertThat(e.getMessage()).contains(".bp");
        } catch (UncheckedIOException e) {
            assertThat(e.getCause()).isInstanceOf(DataException.class);
        }
    }
}
