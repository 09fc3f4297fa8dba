package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Data at each limit works, and data just past it is refused before anything large is allocated. */
class LimitsTest {
    @TempDir
    Path folder;

    @Test
    void columns() throws IOException {
        try (Dataset data = Samples.of(folder, Schema.of(scalars(Limits.COLUMNS)), 2, (writer, id) -> {
            for (int column = 0; column < Limits.COLUMNS; column++) {
                writer.column(column).put(column + id);
            }
        })) {
            String[] names = data.schema().columns().stream().map(Column::name).toArray(String[]::new);
            assertThat(Samples.tensor(data.slice(1, 2), Field.int32(names)).toIntArray())
                    .isEqualTo(IntStream.rangeClosed(1, Limits.COLUMNS).toArray());
            assertThat(data.verify()).isEmpty();
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Schema.of(scalars(Limits.COLUMNS + 1)))
                .withMessageContaining("limit of 65536");
    }

    @Test
    void axesAndNames() throws IOException {
        String name = "é".repeat(Limits.NAME_LENGTH);
        int[] shape = new int[Limits.RANK];
        Arrays.fill(shape, 1);
        try (Dataset data = Samples.column(folder, Column.of(name, ElementType.INT8, shape), new double[] {7})) {
            Tensor tensor = Samples.tensor(data, Field.int32(name));
            assertThat(tensor.rank()).isEqualTo(Limits.RANK + 1);
            assertThat(tensor.toIntArray()).containsExactly(7);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Column.of(name + "e", ElementType.INT8))
                .withMessageContaining("limit is 4096");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Column.of("x", ElementType.INT8, new int[Limits.RANK + 1]))
                .withMessageContaining("more than 32 axes");
    }

    @Test
    void recordsPastOneGibibyte() throws IOException {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Column.of("x", ElementType.INT8, Limits.RECORD_BYTES + 1))
                .withMessageContaining("1 GiB");
        Column large = Column.of("x", ElementType.INT8, Limits.RECORD_BYTES / 2 + 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DatasetWriter.create(folder.resolve("a.mill"), Schema.of(large, large.withName("y"))))
                .withMessageContaining("1 GiB");
        Schema strings = Schema.of(Column.of("x", ElementType.BYTES, Column.VARIABLE));
        try (DatasetWriter writer = DatasetWriter.create(folder.resolve("b.mill"), strings)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> writer.column(0).putBytes(Collections.nCopies(5000, new byte[1 << 20])))
                    .withMessageContaining("1 GiB");
            writer.abort();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSchemaOfVastRecordsTakesNoMemoryUntilOneIsWritten() throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Schema schema = Schema.of(Column.of("x", ElementType.INT8, Limits.RECORD_BYTES));
        long before = threads.getCurrentThreadAllocatedBytes();
        try (DatasetWriter writer = DatasetWriter.create(folder.resolve("a.mill"), schema)) {
            writer.commit();
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(Limits.RECORD_BYTES / 8);
    }

    @Test
    void tensorsPastTwoGibibytes() throws IOException {
        try (Dataset data = Samples.sequences(folder, 3, 1)) {
            assertThatThrownBy(() -> Samples.tensor(data, Field.zeros(ElementType.UINT8, 1 << 30)))
                    .isInstanceOfAny(IllegalArgumentException.class, IOException.class)
                    .hasMessageContaining("2 GiB");
        }
    }

    @Test
    @Tag("slow")
    void aRecordOfOneGibibyte() throws Exception {
        new Jvm(Largest.class).options("-Xmx7g").run(folder.resolve("largest.mill"));
    }

    private static List<Column> scalars(int count) {
        return IntStream.range(0, count)
                .mapToObj(column -> Column.of("c" + column, ElementType.INT32))
                .toList();
    }

    static final class Largest {
        private Largest() {}

        public static void main(String[] arguments) throws IOException {
            Path path = Path.of(arguments[0]);
            try (DatasetWriter writer =
                    DatasetWriter.create(path, Schema.of(Column.of("x", ElementType.INT8, Column.VARIABLE)))) {
                for (int length : new int[] {3, Limits.RECORD_BYTES, 5}) {
                    byte[] bytes = new byte[length];
                    bytes[length - 1] = 7;
                    writer.column(0).put(bytes);
                    writer.endRecord();
                }
                writer.commit();
            }
            try (Dataset data = Dataset.open(path)) {
                assertThat(data.record(1).value(0).getInt(Limits.RECORD_BYTES - 1))
                        .isEqualTo(7);
                assertThat(data.record(2).value(0).getInt(4)).isEqualTo(7);
                assertThat(data.statistics("x").sum()).isEqualTo(21);
            }
        }
    }
}
