package io.millrace.images;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Value;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Reads a manifest and shards of version 2. These files, and the fingerprint that checkpoints store, must never change. */
class FrozenFilesTest {
    @Test
    void readsEncodedImagesAndMissingIntegers() throws Exception {
        try (Dataset data =
                Dataset.open(Path.of(getClass().getResource("/frozen/folder2").toURI()))) {
            assertThat(data.size()).isEqualTo(6);
            for (Cursor record = data.cursor(); record.next(); ) {
                int id = (int) record.id();
                Value image = record.value("image");
                assertThat(image.shape()).containsExactly(id + 1, 2, 3);
                assertThat(IntStream.range(0, 6 * (id + 1)).mapToLong(image::getLong))
                        .isEqualTo(
                                LongStream.range(id, id + 6 * (id + 1)).boxed().toList());
                if (id % 3 == 1) {
                    assertThat(record.value("user").getDouble(0)).isNaN();
                } else {
                    assertThat(record.value("user").getLong(0)).isEqualTo(Long.MAX_VALUE - id);
                }
            }
            assertThat(data.statistics("user").missing()).isEqualTo(2);
            assertThat(data.verify()).isEmpty();
            assertThat(data.source().fingerprint()).isEqualTo(0x8ab157042128e33bL);
        }
    }
}
