package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads what version 1 wrote. These files, and the fingerprints that checkpoints store, must never change. */
class FrozenFilesTest {
    @ParameterizedTest
    @CsvSource({"version1.mill, afed5965ac3205fc", "folder1, ccce1d019cf26844"})
    void readsVersion1(String name, String fingerprint) throws Exception {
        try (Dataset data =
                Dataset.open(Path.of(getClass().getResource("/frozen/" + name).toURI()))) {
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
}
