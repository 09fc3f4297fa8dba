package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.source.Access;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class MemorySafetyTest {
    @TempDir
    Path folder;

    @Test
    void closesInterruptsAndFailingTransformsNeverKillTheJvmOrChangeAValue() throws Exception {
        new Jvm(Misuse.class).compiled(true).run(folder, 6);
    }

    @Tag("slow")
    @ParameterizedTest(name = "vector module: {0}")
    @ValueSource(booleans = {false, true})
    void norDoThreeHundredRoundsOfThem(boolean vectorModule) throws Exception {
        new Jvm(Misuse.class).compiled(vectorModule).patience(Jvm.SLOW).run(folder, 300);
    }

    static final class Misuse {
        private static final int RECORDS = 1000;

        private final Random random = new Random(1);
        private final Path file;
        private final Path shards;

        private record Running(Thread thread, FutureTask<Void> result) {
            static Running start(Callable<Void> work) {
                FutureTask<Void> result = new FutureTask<>(work);
                Thread thread = new Thread(result);
                thread.setDaemon(true);
                thread.start();
                return new Running(thread, result);
            }
        }

        private Misuse(Path folder) throws IOException {
            file = Stamped.write(folder.resolve("file.mill"), 1, RECORDS);
            shards = folder.resolve("shards");
            for (int first = 1; first <= RECORDS; first += 100) {
                Stamped.append(shards, first, 100);
            }
        }

        public static void main(String[] arguments) throws Exception {
            Misuse misuse = new Misuse(Path.of(arguments[0]));
            for (int round = 0; round < Integer.parseInt(arguments[1]); round++) {
                Access access = Access.values()[round % 3];
                Path path = round % 2 == 0 ? misuse.file : misuse.shards;
                misuse.closeUnderReaders(Stamped.open(path, access));
                misuse.outliveLoaderAndDataset(Stamped.open(path, access));
                misuse.failInTransforms(Stamped.open(path, access));
                misuse.interrupt(path, access);
            }
        }

        private void closeUnderReaders(Dataset data) throws Exception {
            Loader loader = Stamped.loader(data).threads(3).build();
            Loader byId = Stamped.loader(data).build();
            List<Running> readers = List.of(
                    forever(() -> Stamped.check(data.cursor(Shuffle.seed(1), 0), 1)),
                    forever(() -> Stamped.check(byId.batch(7, 999, 500), 1)),
                    forever(() -> loader.epoch(0).forEach(batch -> {
                        Stamped.check(batch, 1);
                        Stamped.check(batch.records(), 1);
                    })));
            LockSupport.parkNanos(random.nextInt(20_000_000));
            for (AutoCloseable open :
                    random.nextBoolean() ? List.of(data, loader, byId) : List.of(loader, byId, data)) {
                open.close();
                System.gc();
            }
            for (Running reader : readers) {
                assertThatThrownBy(reader.result()::get)
                        .isInstanceOf(ExecutionException.class)
                        .cause()
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageMatching(".*(closed|expired).*");
            }
        }

        private void outliveLoaderAndDataset(Dataset data) throws Exception {
            List<Batch> kept = new ArrayList<>();
            try (Loader loader = Stamped.loader(data).build()) {
                loader.epoch(0).forEach(batch -> kept.add(batch.retain()));
            }
            long id = kept.get(0).id(0);
            FloatBuffer floats = kept.remove(0).tensor("row").floats();
            ByteBuffer bytes = data.record(41).value("row").asByteBuffer();
            Value value = data.record(42).value("row");
            data.close();
            System.gc();
            // Whatever memory had been released would now be used again.
            try (Dataset other = Dataset.open(file);
                    Loader loader = Stamped.loader(other).seed(9).build()) {
                loader.epoch(0).forEach(Batch::retain);
            }
            kept.forEach(batch -> Stamped.check(batch, 1));
            assertThat(floats.get(0)).isEqualTo(id + 1);
            assertThat(bytes.getInt(0)).isEqualTo(42);
            assertThat(value.getInt(0)).isEqualTo(43);
            assertThatThrownBy(data::cursor).hasMessageContaining("is closed");
            assertThatThrownBy(() -> Stamped.check(kept.get(0).records(), 1)).hasMessageContaining("is closed");
        }

        private void failInTransforms(Dataset data) throws IOException {
            List<Throwable> failures =
                    List.of(new ArithmeticException(), new StackOverflowError(), new InterruptedException());
            int step = random.nextInt(30);
            try (data;
                    Loader loader = Stamped.loader(data)
                            .threads(3)
                            .transform((batch, record, noise) -> {
                                if (batch.epoch() < failures.size() && batch.step() >= step) {
                                    Misuse.<RuntimeException>sneak(failures.get((int) batch.epoch()));
                                }
                            })
                            .build()) {
                for (int epoch = 0; epoch < failures.size(); epoch++) {
                    Batches batches = loader.epoch(epoch);
                    Throwable failure = failures.get(epoch);
                    assertThatThrownBy(() -> batches.forEach(batch -> Stamped.check(batch, 1)))
                            .matches(thrown -> thrown == failure || thrown.getCause() == failure);
                    assertThat(loader.checkpoint().step()).isEqualTo(step);
                }
                assertThat(checkEpoch(loader, failures.size())).isEqualTo(RECORDS);
            }
        }

        /** An interrupt closes a channel, and by then a lone file's path means another file, or none. */
        private void interrupt(Path path, Access access) throws Exception {
            Path opened = path.equals(file) ? Files.copy(file, file.resolveSibling("copy.mill")) : path;
            try (Dataset data = Stamped.open(opened, access);
                    Loader loader = Stamped.loader(data).threads(2).build()) {
                if (path.equals(file)) {
                    Stamped.write(opened, 5000, 10);
                }
                Running reader = Running.start(() -> {
                    assertThat(checkEpoch(loader, 0)).isEqualTo(RECORDS);
                    Stamped.check(data.cursor(), 1);
                    Thread.currentThread().interrupt();
                    assertThat(checkEpoch(loader, 1)).isEqualTo(RECORDS);
                    assertThat(Thread.interrupted()).isTrue();
                    return null;
                });
                if (path.equals(file) && random.nextBoolean()) {
                    Files.delete(opened);
                }
                while (!reader.result().isDone()) {
                    reader.thread().interrupt();
                    LockSupport.parkNanos(100_000);
                }
                reader.result().get();
            }
            Files.deleteIfExists(file.resolveSibling("copy.mill"));
        }

        private static int checkEpoch(Loader loader, int epoch) {
            int records = 0;
            for (Batch batch : loader.epoch(epoch)) {
                Stamped.check(batch, 1);
                records += batch.size();
            }
            return records;
        }

        private interface Pass {
            void run() throws IOException;
        }

        private static Running forever(Pass pass) {
            return Running.start(() -> {
                while (true) {
                    pass.run();
                }
            });
        }

        /** Throws any exception, as Kotlin and Scala may. */
        @SuppressWarnings("unchecked")
        private static <T extends Throwable> void sneak(Throwable failure) throws T {
            throw (T) failure;
        }
    }
}
