package io.millrace.formats.parquet;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.parquet.format.Encoding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeltaHeadersTest {
    /** A header has the size of a block, its parts, the number of values and the first value, which is doubled. */
    @ParameterizedTest
    @CsvSource({
        "DELTA_BINARY_PACKED,     8080808004 04 01 00",
        "DELTA_BINARY_PACKED,     8001 8080808004 01 00",
        "DELTA_BINARY_PACKED,     8001 04 8080808004 00",
        "DELTA_LENGTH_BYTE_ARRAY, 8001 04 8080808004 00",
        "DELTA_BYTE_ARRAY,        8001 04 8080808004 00",
        "DELTA_BYTE_ARRAY,        8001 04 01 8080808008  8001 04 01 00",
        "DELTA_BYTE_ARRAY,        8001 04 01 00          8001 04 8080808004 00"
    })
    void refusesAVastSizeAnywhere(Encoding encoding, String hex) {
        ByteBuffer page = ByteBuffer.wrap(HexFormat.of().parseHex(hex.replace(" ", "")));
        assertThatIOException()
                .isThrownBy(() -> DeltaHeaders.check(encoding, Integer.MAX_VALUE, page))
                .withMessageContaining("impossible size " + (1 << 30));
    }

    @Test
    void refusesMoreValuesThanThePageHasEntries() {
        ByteBuffer page = ByteBuffer.wrap(HexFormat.of().parseHex("80010402000000000000"));
        assertThatIOException()
                .isThrownBy(() -> DeltaHeaders.check(Encoding.DELTA_BINARY_PACKED, 1, page))
                .withMessageContaining("impossible size 2");
    }
}
