package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.source.Access;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Another program cuts an open file short, or writes over it. */
@DisabledOnOs(OS.WINDOWS)
class TruncationTest {
    private static final int RECORDS = 1000;

    @TempDir
    Path folder;

    @Test
    void everyWayOfReadingGivesRightValuesAndThenAnIoException() throws Exception {
        new Jvm(Cutting.class).compiled(false).run(folder, 2);
    }

    @Tag("slow")
    @ParameterizedTest(name = "vector module: {0}")
    @ValueSource(booleans = {false, true})
    void soItDoesWheneverTheCutComes(boolean vectorModule) throws Exception {
        System.out.print(
                new Jvm(Cutting.class).compiled(vectorModule).patience(Jvm.SLOW).run(folder, 100));
    }

    @ParameterizedTest
    @EnumSource(names = {"MAPPED", "POSITIONAL"})
    void aVerifiedFileThatIsWrittenOverInPlaceIsRefused(Access access) throws Exception {
        Path path = Stamped.write(folder.resolve("old.mill"), 1000, RECORDS);
        byte[] other = Files.readAllBytes(Stamped.write(folder.resolve("new.mill"), 1009, RECORDS));
        assertThat(other).hasSize((int) Files.size(path));
        try (Dataset data = Stamped.open(path, access)) {
            Stamped.check(data.cursor(), 1000);
            Files.write(path, other);
            Thread.sleep(1);
            assertThatThrownBy(() -> data.record(5).value("stamp"))
                    .hasCauseInstanceOf(DataException.class)
                    .hasMessageStartingWith(path + " was cut short or written over");
        }
    }

    private static void cut(Path path, long length) {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
            channel.truncate(length);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    /** Cuts its file at the worst moment: when values have been found, and are about to be read. */
    private static final class Trap extends ForwardingSource {
        private final Path path;
        private final AtomicInteger lookupsLeft;

        Trap(Source file, Path path, AtomicInteger lookupsLeft) {
            super(file);
            this.path = path;
            this.lookupsLeft = lookupsLeft;
        }

        @Override
        public void locate(int column, Spans spans, int from, int to) throws IOException {
            file.locate(column, spans, from, to);
            if (lookupsLeft.decrementAndGet() == 0) {
                cut(path, 0);
            }
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    /** Reads a whole dataset once, and checks what it is given. */
    private interface Reading {
        void run(Dataset data) throws IOException;
    }

    static final class Cutting {
        private static final int PAGE_BYTES = 1 << 16;

        private final Random random = new Random(1);
        private final Path path;
        private byte[] whole;
        private int cuts;

        private Cutting(Path folder) throws IOException {
            path = Stamped.write(folder.resolve("cut.mill"), 1, RECORDS);
            whole = Files.readAllBytes(path);
        }

        public static void main(String[] arguments) throws Exception {
            Cutting cutting = new Cutting(Path.of(arguments[0]));
            List<Reading> readings = cutting.readings();
            for (int round = Integer.parseInt(arguments[1]); round > 0; round--) {
                for (Reading reading : readings) {
                    cutting.cutAfterLookup(reading);
                    for (Access access : List.of(Access.MAPPED, Access.POSITIONAL)) {
                        cutting.cutBefore(reading, access);
                        cutting.cutMeanwhile(reading, access);
                    }
                }
            }
            cutting.cutUnderEveryKind(Integer.parseInt(arguments[1]));
            System.out.println(cutting.cuts + " cuts");
        }

        /** Each type is read by other machine instructions, and HotSpot recovers from some of them only. */
        private void cutUnderEveryKind(int rounds) throws IOException {
            Files.delete(path);
            whole = Files.readAllBytes(EveryKind.write(path, 300, 1 << 20));
            List<Field> fields = new ArrayList<>(List.of(
                    Field.float32("bag").dense(),
                    Field.float32("image").channelsFirst(),
                    Field.oneHot("bool"),
                    Field.category("name", Categories.fit(open(Access.MAPPED), "name"))));
            EveryKind.SCHEMA.columns().forEach(column -> fields.add(Field.stored(column.name())));
            for (int round = 0; round < rounds; round++) {
                for (Field field : fields) {
                    ByteBuffer expected =
                            Samples.tensor(open(Access.MAPPED), field).bytes();
                    cutAfterLookup(data ->
                            assertThat(Samples.tensor(data, field).bytes()).isEqualTo(expected));
                }
                for (Column column : EveryKind.SCHEMA.columns()) {
                    if (column.type().isNumeric()) {
                        cutUnderValue(column.name());
                    }
                }
            }
        }

        /** A single read has no error of ours, but the loop that it is part of does not end as if all were well. */
        private void cutUnderValue(String column) throws IOException {
            try (Dataset data = open(Access.MAPPED)) {
                Cursor cursor = data.slice(10, 11).record(0);
                Value value = cursor.value(column);
                IntToDoubleFunction read = index -> value.getLong(index) + value.getDouble(index);
                IntStream.range(0, 5000).forEach(time -> read.applyAsDouble(0));
                cut(path, 0);
                assertThatThrownBy(() -> {
                            try {
                                read.applyAsDouble(0);
                            } finally {
                                cursor.next();
                            }
                        })
                        .isInstanceOfAny(InternalError.class, UncheckedIOException.class);
                cuts++;
            }
        }

        private List<Reading> readings() {
            return List.of(
                    data -> load(Stamped.loader(data).threads(1)),
                    data -> load(Stamped.loader(data).threads(3)),
                    data -> load(Stamped.loader(data).threads(3).maxSamples(100).poolSize(100)),
                    data -> Stamped.check(data.cursor(), 1),
                    Cutting::readIntoArrays,
                    data -> Stamped.expect(
                            (long) data.slice(1, RECORDS).statistics("row").sum(),
                            Stamped.WIDTH * (RECORDS * (RECORDS + 1L) / 2 - 1)),
                    data -> Stamped.expect(data.where("stamp>10").size(), RECORDS - 10),
                    this::copy,
                    data -> {
                        for (String damage : data.verify()) {
                            throw new DataException(damage);
                        }
                    });
        }

        private static void load(LoaderBuilder builder) throws IOException {
            try (Loader loader = builder.build()) {
                loader.epoch(0).forEach(batch -> Stamped.check(batch, 1));
            }
        }

        private static void readIntoArrays(Dataset data) throws IOException {
            try (Loader loader = Stamped.loader(data).build()) {
                FieldReader reader = loader.reader("row");
                float[] rows = new float[10 * Stamped.WIDTH];
                for (long first = 0; first < RECORDS; first += 10) {
                    reader.read(LongStream.range(first, first + 10).toArray(), rows);
                    for (int i = 0; i < rows.length; i++) {
                        Stamped.expect((long) rows[i], 1 + first + i / Stamped.WIDTH);
                    }
                }
            }
        }

        private void copy(Dataset data) throws IOException {
            Path copy = path.resolveSibling("copy.mill");
            try {
                data.writeTo(copy);
            } finally {
                if (Files.exists(copy)) {
                    try (Dataset written = Dataset.open(copy)) {
                        Stamped.expect(written.size(), RECORDS);
                        Stamped.check(written.cursor(), 1);
                    }
                    Files.delete(copy);
                }
            }
        }

        private void cutAfterLookup(Reading reading) throws IOException {
            AtomicInteger lookupsLeft = new AtomicInteger(-1);
            try (Dataset data = Dataset.of(new Trap(open(Access.MAPPED).source(), path, lookupsLeft))) {
                reading.run(data);
                lookupsLeft.set(1 + random.nextInt(-1 - lookupsLeft.get()));
                expectFailure(reading, data, () -> lookupsLeft.get() <= 0);
            }
        }

        private void cutBefore(Reading reading, Access access) throws Exception {
            try (Dataset data = open(access)) {
                reading.run(data);
                cut(path, random.nextBoolean() ? random.nextInt(whole.length) : whole.length - 1);
                Thread.sleep(1);
                expectFailure(reading, data, () -> true);
            }
        }

        private void cutMeanwhile(Reading reading, Access access) throws Exception {
            try (Dataset data = open(access)) {
                long length = (long) random.nextInt(whole.length / PAGE_BYTES) * PAGE_BYTES;
                long delay = random.nextInt(3_000_000);
                Thread cutter = new Thread(() -> {
                    LockSupport.parkNanos(delay);
                    cut(path, length);
                });
                cutter.start();
                expectFailure(reading, data, () -> !cutter.isAlive());
                cutter.join();
            }
        }

        private Dataset open(Access access) throws IOException {
            Files.delete(path);
            return Stamped.open(Files.write(path, whole), access);
        }

        private void expectFailure(Reading reading, Dataset data, BooleanSupplier isCut) {
            try {
                for (boolean intact = true; intact; ) {
                    intact = !isCut.getAsBoolean();
                    reading.run(data);
                }
            } catch (IOException | UncheckedIOException e) {
                assertThat(e).hasMessageContaining("cut short");
                cuts++;
                return;
            }
            throw new AssertionError("a file that had been cut short was read to its end");
        }
    }
}
