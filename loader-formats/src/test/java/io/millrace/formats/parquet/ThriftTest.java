package io.millrace.formats.parquet;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.util.HexFormat;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThriftTest {
    /** The fields are a footer's schema and writer, and the greatest value in a page's statistics. */
    @ParameterizedTest
    @CsvSource({"true, 29fc", "true, 68", "false, 5c5c18"})
    void refusesAListOrStringThatIsLongerThanItsInput(boolean footer, String field) {
        byte[] bytes = HexFormat.of().parseHex(field + "80808020");
        assertThatIOException()
                .isThrownBy(() -> Thrift.read(
                        footer ? new FileMetaData() : new PageHeader(), new ByteArrayInputStream(bytes), bytes.length))
                .withMessageContaining("more bytes than there are")
                .havingCause()
                .withMessageContaining("exceeds limit");
    }
}
