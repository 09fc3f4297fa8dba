package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScaleTest {
    private static final long GIB = 1L << 30;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"MAPPED", "POSITIONAL"})
    void readsValuesThatStraddleEachGibibyteOfASparseFile(Access access) throws IOException {
        Path path = folder.resolve("sparse");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            for (long boundary = GIB; boundary <= 5 * GIB; boundary += GIB) {
                file.seek(boundary - 3);
                file.writeLong(Long.reverseBytes(boundary + 1));
            }
        }
        try (DataFile file = DataFile.open(path, access)) {
            Spans spans = Spans.of(Column.of("x", ElementType.INT64));
            spans.loadRange(new Straddling(file), 0, 1, 5);
            for (int entry = 0; entry < 5; entry++) {
                long boundary = (entry + 1) * GIB;
                assertThat(spans.buffer(entry).getLong(spans.offset(entry))).isEqualTo(boundary + 1);
                assertThat(file.read(boundary - 3, Long.BYTES).getLong()).isEqualTo(boundary + 1);
            }
        }
    }

    @Test
    @Tag("slow")
    void writesAndLoadsRecordsThatStraddleGibibytesInASmallHeap() throws Exception {
        System.out.print(new Jvm(Large.class)
                .options("-Xmx64m", Jvm.VECTOR_MODULE)
                .patience(Jvm.SLOW)
                .run(folder.resolve("large.mill"), System.getProperty("millrace.test.gigabytes", "4.4")));
    }

    @Test
    void seeksAndResumesAmongTenBillionRecordsInASmallHeap() throws Exception {
        System.out.print(new Jvm(Seeking.class).options("-Xmx64m").run(folder));
    }

    /** Record n starts three bytes before n GiB. */
    private record Straddling(DataFile file) implements Source {
        @Override
        public void locate(int column, Spans spans, int from, int to) throws IOException {
            for (int entry = from; entry < to; entry++) {
                spans.place(entry, spans.id(entry) * GIB - 3);
            }
            file.resolve(spans, from, to);
        }

        @Override
        public String name() {
            return file.path().toString();
        }

        @Override
        public Schema schema() {
            return Schema.of(Column.of("x", ElementType.INT64));
        }

        @Override
        public long size() {
            return file.size() / GIB + 1;
        }

        @Override
        public long fingerprint() throws IOException {
            return file.sampledHash();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    /** Records of about 4 KB, whose tokens count up from the record's id. */
    static final class Large {
        private static final int MEAN_TOKENS = 1000;

        private static long since = System.nanoTime();

        private Large() {}

        public static void main(String[] arguments) throws IOException {
            Path path = Path.of(arguments[0]);
            int records = (int) (Double.parseDouble(arguments[1]) * 1e9 / MEAN_TOKENS / Integer.BYTES);
            Schema schema = Schema.of(Column.of("tokens", ElementType.INT32, Column.VARIABLE));
            try (DatasetWriter writer = DatasetWriter.create(path, schema)) {
                for (int id = 0; id < records; id++) {
                    writer.column(0).put(tokens(id));
                    writer.endRecord();
                }
                writer.commit();
            }
            report("writing " + records + " records, " + Files.size(path) + " bytes");
            try (Dataset data = Dataset.open(path)) {
                assertThat(data.verify()).isEmpty();
                report("verifying, which also warms the page cache");
            }
            try (Dataset data = Dataset.open(path)) {
                report("opening");
                try (Loader loader =
                        Loader.builder(data).field("x", Field.int32("tokens")).build()) {
                    loader.epoch(0).iterator().next();
                    report("the first batch");
                    for (int epoch = 0; epoch < 2; epoch++) {
                        checkEpoch(loader.epoch(epoch), records);
                        report("shuffled epoch " + epoch + ", with every token compared");
                    }
                    System.out.printf("live heap %.1f MiB, %s%n", Usage.liveHeapMiB(), Usage.now());
                }
                checkStraddlers(data, path);
            }
        }

        private static void checkEpoch(Batches batches, int records) {
            BitSet seen = new BitSet();
            for (Batch batch : batches) {
                Tensor tensor = batch.tensor("x");
                IntBuffer tokens = tensor.ints();
                for (int record = 0; record < batch.size(); record++) {
                    int id = (int) batch.id(record);
                    seen.flip(id);
                    Stamped.expect(tensor.count(record), length(id));
                    int wrong = 0;
                    for (int i = 0, start = tensor.offset(record), count = length(id); i < count; i++) {
                        wrong |= tokens.get(start + i) ^ (id + i);
                    }
                    Stamped.expect(wrong, 0);
                }
            }
            assertThat(seen.cardinality()).isEqualTo(records);
        }

        /** Mapped pieces start 1 GiB apart, so a value's offset in its piece tells whether it crosses into the next. */
        private static void checkStraddlers(Dataset mapped, Path path) throws IOException {
            int found = 0;
            try (Dataset positional = Stamped.open(path, Access.POSITIONAL)) {
                for (Cursor cursor = mapped.cursor(); cursor.next(); ) {
                    DirectBuffer bytes = cursor.value(0).asDirectBuffer();
                    if (bytes.wrapAdjustment() < GIB && (long) bytes.wrapAdjustment() + bytes.capacity() > GIB) {
                        for (Dataset data : List.of(mapped, positional)) {
                            int[] tokens = new int[length((int) cursor.id())];
                            data.record(cursor.id()).value(0).copyTo(tokens, 0);
                            assertThat(tokens).isEqualTo(tokens((int) cursor.id()));
                        }
                        found++;
                    }
                }
            }
            assertThat(found).isGreaterThanOrEqualTo(2).isEqualTo(Files.size(path) / GIB);
        }

        private static int length(int id) {
            return MEAN_TOKENS - 50 + id % 101;
        }

        private static int[] tokens(int id) {
            int[] tokens = new int[length(id)];
            Arrays.setAll(tokens, i -> id + i);
            return tokens;
        }

        private static void report(String task) {
            System.out.printf("%8.3f s  %s%n", (System.nanoTime() - since) / 1e9, task);
            since = System.nanoTime();
        }
    }

    /** One file of a million records, ten thousand times over. */
    static final class Seeking {
        private static final int RECORDS = 1_000_000;
        private static final int COPIES = 10_000;

        private Seeking() {}

        public static void main(String[] arguments) throws IOException {
            Schema schema = Schema.of(Column.of("id", ElementType.INT32));
            Dataset file = Samples.of(
                    Path.of(arguments[0]),
                    schema,
                    RECORDS,
                    (writer, id) -> writer.column(0).put(id));
            long start = System.nanoTime();
            Dataset data = Dataset.concat(Collections.nCopies(COPIES, file));
            LoaderBuilder builder = Loader.builder(data).batchSize(2).field("id", Field.int64("id"));
            try (Loader loader = builder.build()) {
                // Reading ahead may reach any number of the copies before the first batch. This reaches them all.
                for (long copy = 0; copy < COPIES; copy++) {
                    data.source().readAhead(copy * RECORDS, copy * RECORDS + 1);
                }
                long steps = loader.steps(3);
                assertThat(steps).isEqualTo(5_000_000_000L);
                Iterator<Batch> batches = loader.epoch(3, steps - 2).iterator();
                Batch batch = batches.next();
                System.out.printf("%d records: sought in %.2f s%n", data.size(), (System.nanoTime() - start) / 1e9);
                assertThat(batch.tensor("id").toLongArray())
                        .containsExactly(batch.id(0) % RECORDS, batch.id(1) % RECORDS);
                try (Loader resumed = builder.resume(loader.checkpoint()).build()) {
                    assertThat(Samples.ids(resumed.epoch(3))).hasSize(1).isEqualTo(Samples.ids(() -> batches));
                }
            }
        }
    }
}
