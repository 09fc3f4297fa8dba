package io.millrace;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteDatasetsTest {
    @ParameterizedTest
    @ValueSource(strings = {"https", "http", "s3"})
    void aUrlNamesTheModuleThatItNeedsAndNoSecret(String scheme) {
        assertThatThrownBy(() -> Dataset.open(URI.create(scheme + "://me:s3cret@127.0.0.1/a.mill?sig=s3cret")))
                .hasMessageContaining("io.millrace:loader-remote")
                .hasMessageNotContaining("s3cret");
    }
}
