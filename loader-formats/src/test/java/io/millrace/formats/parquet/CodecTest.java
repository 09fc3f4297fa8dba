package io.millrace.formats.parquet;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.github.luben.zstd.Zstd;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CodecTest {
    private static final int ZEROS = 5 << 20;
    private static final byte[] BROTLI_ZEROS = HexFormat.of().parseHex("9bffff4f002400e2b14072ef9f00");

    @ParameterizedTest
    @EnumSource
    void refusesASizeThatThePageCannotHold(Codec codec) {
        byte[] page = zeros(codec);
        assertThatIOException()
                .isThrownBy(() -> codec.checkSize(page, 0, page.length, ZEROS + 1))
                .withMessageContaining("does not hold the " + (ZEROS + 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"ZSTD", "BROTLI"})
    void acceptsAPageThatHasShrunkVeryFar(Codec codec) {
        byte[] page = zeros(codec);
        assertThatNoException().isThrownBy(() -> codec.checkSize(page, 0, page.length, ZEROS));
    }

    private static byte[] zeros(Codec codec) {
        return codec == Codec.BROTLI ? BROTLI_ZEROS : Zstd.compress(new byte[ZEROS]);
    }
}
