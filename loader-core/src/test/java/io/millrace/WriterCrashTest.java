package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.schema.DataException;
import io.millrace.source.Access;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class WriterCrashTest {
    private static final String FILE = "file.mill";
    private static final String SHARDS = "shards";
    private static final int FILE_RECORDS = 9000;
    private static final int SHARD_RECORDS = 20;

    @TempDir
    Path root;

    @Test
    void aKilledWriterLeavesTheOldDatasetOrTheNewOne() throws Exception {
        kill(3);
    }

    @Test
    @Tag("slow")
    void twoHundredKillsLoseNothingThatWasCommitted() throws Exception {
        int unfinished = kill(200);
        System.out.printf("200 kills, of which %d left an unfinished file%n", unfinished);
        assertThat(unfinished).isGreaterThan(50);
    }

    @Test
    void aFullDiskFailsTheWriteAndKeepsTheOldDataset() throws Exception {
        new Jvm(FullDisk.class).limit("-f 16").run(root);
    }

    @Test
    void aTerminatedWriterLeavesNoUnfinishedFileButLetsAShutdownHookFinishItsOwn() throws Exception {
        Process writer = new Jvm(Exiting.class).start(root, "waits");
        try (BufferedReader lines = writer.inputReader()) {
            Jvm.await(lines, "ready");
            assertThat(unfinished(root)).hasSize(3);
            writer.toHandle().destroy();
            writer.waitFor();
        } finally {
            writer.destroyForcibly();
        }
        checkExited();
    }

    @Test
    void soDoesOneThatCallsExit() throws Exception {
        new Jvm(Exiting.class).run(root, "exits");
        checkExited();
    }

    @Test
    void anAppendThatFailsHalfwayCannotBeCommitted() throws IOException {
        Path damaged = Stamped.write(root.resolve("damaged.mill"), 1, 1000);
        byte[] bytes = Files.readAllBytes(damaged);
        bytes[bytes.length / 2] ^= 1;
        try (Dataset data = Dataset.open(Files.write(damaged, bytes));
                DatasetWriter writer = DatasetWriter.create(root.resolve(FILE), Stamped.SCHEMA)) {
            assertThatThrownBy(() -> writer.append(data)).isInstanceOf(DataException.class);
            assertThatThrownBy(() -> Stamped.put(writer, 1, 1)).hasMessageContaining("earlier failure");
            assertThatThrownBy(writer::commit).hasMessageContainingAll(FILE, "discarded", "fails its checksum");
        }
        assertThat(root.toFile().list()).containsExactly("damaged.mill");
    }

    @Test
    void theSecondOfTwoWritersOfOneNewFileIsRefused() throws IOException {
        try (DatasetWriter late = DatasetWriter.create(root.resolve(FILE), Stamped.SCHEMA)) {
            Stamped.write(root.resolve(FILE), 7, 3);
            assertThatThrownBy(late::commit).isInstanceOf(FileAlreadyExistsException.class);
        }
        assertThat(checkWhole(root.resolve(FILE))).isEqualTo(3);
        assertThat(unfinished(root)).isEmpty();
    }

    private void checkExited() throws IOException {
        assertThat(root.toFile().list()).containsExactlyInAnyOrder("finished.mill", "started.mill");
        assertThat(checkWhole(root.resolve("finished.mill"))).isEqualTo(5);
        assertThat(checkWhole(root.resolve("started.mill"))).isEqualTo(5);
    }

    /** Returns how many kills left an unfinished file. Those stay where they are, in the next writer's way. */
    private int kill(int times) throws Exception {
        Path file = Stamped.write(root.resolve(FILE), 1, FILE_RECORDS);
        Path shards = root.resolve(SHARDS);
        Stamped.append(shards, 1, SHARD_RECORDS);
        Random random = new Random(times);
        int midway = 0;
        try (Dataset oldFile = Stamped.open(file, Access.POSITIONAL);
                Dataset oldShards = Dataset.open(shards)) {
            for (int time = 0; time < times; time++) {
                List<Path> before = unfinished(root);
                long committed = killOnce(random.nextDouble());

                assertThat(checkWhole(file)).isEqualTo(FILE_RECORDS);
                assertThat(checkWhole(shards)).isIn(committed, committed + SHARD_RECORDS);
                List<Path> added = unfinished(root).stream()
                        .filter(path -> !before.contains(path))
                        .toList();
                midway += added.isEmpty() ? 0 : 1;
                for (Path partial : added) {
                    checkRecovery(partial);
                }
            }
            Stamped.check(oldFile.cursor(), 1);
            Stamped.check(oldShards.cursor(), 1);
            assertThat(oldShards.size()).isEqualTo(SHARD_RECORDS);
        }
        return midway;
    }

    /** Kills a writer after a share of the time that a round takes it, and returns the records it had committed. */
    private long killOnce(double share) throws Exception {
        Process writer =
                new Jvm(Writing.class).options("-XX:TieredStopAtLevel=1").start(root);
        try (BufferedReader lines = writer.inputReader()) {
            Jvm.await(lines, "committed ");
            long start = System.nanoTime();
            String last = Jvm.await(lines, "committed ");
            LockSupport.parkNanos((long) (share * (System.nanoTime() - start)));
            writer.toHandle().destroyForcibly(); // Unlike the process's own method, this leaves the pipe open.
            writer.waitFor();
            last = lines.lines().reduce(last, (earlier, later) -> later);
            return Long.parseLong(last.substring("committed ".length()));
        } finally {
            writer.destroyForcibly();
        }
    }

    private void checkRecovery(Path partial) throws IOException {
        Path saved = root.resolve("saved.mill");
        try {
            Recovery recovery = Recovery.run(
                    partial,
                    saved,
                    ReadOptions.defaults(),
                    WriteOptions.defaults().withReplace(true));
            assertThat(checkWhole(saved)).isEqualTo(recovery.records());
        } catch (DataException e) {
            // Only an empty file or a manifest has no records to save.
            assertThat(Files.size(partial) == 0 || Files.readAllBytes(partial)[0] == 'm')
                    .as(e.getMessage())
                    .isTrue();
        }
    }

    /** Checks that stamps count up from the first one's, and returns the number of records. */
    private static long checkWhole(Path path) throws IOException {
        try (Dataset data = Dataset.open(path)) {
            assertThat(data.verify()).isEmpty();
            Stamped.check(
                    data.cursor(),
                    data.size() == 0 ? 0 : data.record(0).value(0).getInt(0));
            return data.size();
        }
    }

    private static List<Path> unfinished(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".partial")).toList();
        }
    }

    /** Replaces a file and appends to a folder, for ever. */
    static final class Writing {
        private Writing() {}

        public static void main(String[] arguments) throws IOException {
            Path root = Path.of(arguments[0]);
            int records;
            try (Dataset data = Dataset.open(root.resolve(SHARDS))) {
                records = (int) data.size();
            }
            for (int round = 0; !System.out.checkError(); round++) {
                Stamped.write(root.resolve(FILE), records, FILE_RECORDS);
                for (int append = 0; append < 3; append++) {
                    Stamped.append(root.resolve(SHARDS), records + 1, SHARD_RECORDS);
                    records += SHARD_RECORDS;
                    // The first two lines are a round apart, for the parent to time.
                    if (round > 1 || append == 2) {
                        System.out.println("committed " + records);
                    }
                }
            }
        }
    }

    /** Writes under a limit of 8 or 16 KiB on the size of files, depending on the shell. */
    static final class FullDisk {
        private FullDisk() {}

        public static void main(String[] arguments) throws IOException {
            Path root = Path.of(arguments[0]);
            Path file = Stamped.write(root.resolve(FILE), 1, 2);
            // The smaller file fails on commit, and the larger one while records are still being added.
            for (int records : new int[] {100, 50_000}) {
                WriteOptions options = WriteOptions.defaults().withReplace(true).withChunkBytes(1 << 16);
                try (DatasetWriter writer = DatasetWriter.create(file, Stamped.SCHEMA, options)) {
                    Throwable early = catchThrowable(() -> Stamped.put(writer, 1, records));
                    assertThat(early != null).isEqualTo(records > 100);
                    assertThatThrownBy(writer::commit)
                            .isInstanceOf(IOException.class)
                            .hasMessageContaining(file + " could not be written");
                }
                assertThat(checkWhole(file)).isEqualTo(2);
            }

            Path shards = root.resolve(SHARDS);
            assertThatThrownBy(() -> Stamped.append(shards, 1, 100)).hasMessageContaining("could not be written");
            int[] appended = {0};
            assertThatThrownBy(() -> {
                        for (; appended[0] < 1000; appended[0]++) {
                            Stamped.append(shards, appended[0] + 1, 1);
                        }
                    })
                    .hasMessageContaining(Manifest.FILE_NAME + " could not be written");
            assertThat(checkWhole(shards)).isPositive().isEqualTo(appended[0]);
            assertThat(shards.toFile().list((folder, name) -> name.endsWith(".mill")))
                    .hasSize(appended[0]);
            assertThat(unfinished(root)).isEmpty();
        }
    }

    /** Ends in the middle of a write and an import, while a hook of its own finishes one file and writes another. */
    static final class Exiting {
        private Exiting() {}

        public static void main(String[] arguments) throws IOException {
            Path root = Path.of(arguments[0]);
            Stamped.put(DatasetWriter.create(root.resolve("abandoned.mill"), Stamped.SCHEMA), 1, 5);
            DatasetWriter finishing = DatasetWriter.create(root.resolve("finished.mill"), Stamped.SCHEMA);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try {
                    Thread.sleep(200); // Long enough for the library's hook to have run.
                    Stamped.put(finishing, 1, 5);
                    finishing.commit();
                    Stamped.write(root.resolve("started.mill"), 1, 5);
                    DatasetWriter.create(root.resolve("late.mill"), Stamped.SCHEMA);
                } catch (IOException | InterruptedException e) {
                    throw new AssertionError(e);
                }
            }));
            Format.imported(root, Stamped.SCHEMA, ReadOptions.defaults().withTemporaryFolder(root), writer -> {
                System.out.println("ready");
                if (arguments[1].equals("exits")) {
                    System.exit(0);
                }
                System.in.read();
            });
        }
    }
}
