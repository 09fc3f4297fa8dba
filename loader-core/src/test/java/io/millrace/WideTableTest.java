package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WideTableTest {
    /** Neighbouring floats are summed side by side, and fingerprints need every bit to be as it is for a lone column. */
    @Test
    void eachColumnHasTheStatisticsThatItHasAlone(@TempDir Path folder) throws IOException {
        Column[] columns = IntStream.range(0, 37)
                .mapToObj(index -> Column.of("x" + index, index == 18 ? ElementType.FLOAT64 : ElementType.FLOAT32))
                .toArray(Column[]::new);
        Random random = new Random(1);
        float[] special = {Float.NaN, Float.NEGATIVE_INFINITY, Float.MAX_VALUE};
        Path path = Tables.write(
                folder,
                5000,
                (writer, id) -> {
                    for (int index = 0; index < columns.length; index++) {
                        float usual = (float) Math.scalb(random.nextGaussian(), random.nextInt(40) - 20);
                        float value = random.nextInt(5000) == 0 ? special[random.nextInt(special.length)] : usual;
                        writer.column("x" + index).put(index == 3 ? Math.copySign(0f, usual) : value);
                    }
                },
                columns);
        try (Dataset chunked = Dataset.open(path)) {
            chunked.writeTo(folder.resolve("wide.mill"));
        }
        try (Dataset wide = Dataset.open(folder.resolve("wide.mill"))) {
            for (Column column : columns) {
                Path file = folder.resolve(column.name() + ".mill");
                wide.select(column.name()).writeTo(file);
                try (Dataset alone = Dataset.open(file)) {
                    assertThat(wide.statistics(column.name())).isEqualTo(alone.statistics(column.name()));
                }
            }
        }
    }
}
