package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads what version 1 wrote. These files, and the fingerprints that checkpoints store, must never change. */
class FrozenFilesTest {
    @ParameterizedTest
    @CsvSource({"version1.mill, afed5965ac3205fc", "folder1, ccce1d019cf26844"})
    void readsVersion1(String name, String fingerprint) throws Exception {
        try (Dataset data = Dataset.open(frozen(name))) {
            assertThat(data.schema()).isEqualTo(EveryKind.SCHEMA);
            assertThat(data.size()).isEqualTo(24);
            for (Cursor cursor = data.cursor(); cursor.next(); ) {
                EveryKind.check(cursor);
            }
            assertThat(data.statistics("image").histogram()).containsExactly(45L, 99L, 0L);
            assertThat(data.verify()).isEmpty();
            assertThat(data.source().fingerprint()).isEqualTo(HexFormat.fromHexDigitsToLong(fingerprint));
        }
    }

    @Test
    void readsAStandardizerAndCategories() throws Exception {
        try (Dataset data = Dataset.open(frozen("version1.mill"));
                Loader loader = Loader.builder(data)
                        .field(
                                "x",
                                Field.float32("float32").standardize(Standardizer.load(frozen("standardizer1.txt"))))
                        .field("y", Field.category("name", Categories.load(frozen("categories1.txt"))))
                        .build()) {
            Batch batch = loader.batch(0, 2, 23);

            // The column counts from -100 to -77, so its variance is 575 / 12.
            float deviation = (float) Math.sqrt(575 / 12.0);
            assertThat(batch.tensor("x").toFloatArray())
                    .containsExactly(
                            new float[] {-11.5f / deviation, -9.5f / deviation, 11.5f / deviation}, within(1e-6f));
            assertThat(batch.tensor("y").toLongArray()).containsExactly(0, 2, 3);
        }
    }

    private Path frozen(String name) throws URISyntaxException {
        return Path.of(getClass().getResource("/frozen/" + name).toURI());
    }
}
