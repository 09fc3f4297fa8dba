package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test vectors in formats.md were made by the Python code beside them. */
class ShuffleSpecificationTest {
    @Test
    void givesTheOrdersOfTheTestVectors(@TempDir Path folder) throws IOException {
        List<long[]> vectors = Files.readAllLines(Path.of("../formats.md")).stream()
                .filter(line -> line.matches("(\\| -?\\d+ ){6}\\|[ \\d]+\\|"))
                .map(line -> Arrays.stream(line.substring(2).split("[ |]+"))
                        .mapToLong(Long::parseLong)
                        .toArray())
                .toList();
        assertThat(vectors).hasSizeGreaterThan(5);
        try (Dataset one = Dataset.open(Tables.write(
                folder, 1, (writer, id) -> writer.column("x").put(0), Column.of("x", ElementType.UINT8)))) {
            for (long[] vector : vectors) {
                long[] expected = Arrays.copyOfRange(vector, 6, vector.length);
                Shuffle shuffle = Shuffle.seed(vector[3])
                        .withWindow(Extent.records(vector[1]))
                        .withBlock(Extent.records(vector[2]));
                Source sized = new ForwardingSource(one.source()) {
                    @Override
                    public long size() {
                        return vector[0];
                    }

                    @Override
                    public void locate(int column, Spans spans, int from, int to) {
                        throw new AssertionError("an order reads no records");
                    }
                };
                long[] ids = new long[expected.length];
                shuffle.rule().epochs(sized, null).epoch(vector[4]).fill(vector[5], 1, ids.length, ids);
                assertThat(ids).as(Arrays.toString(vector)).isEqualTo(expected);
            }
        }
    }
}
