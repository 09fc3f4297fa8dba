package io.millrace.formats.megatron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.schema.DataException;
import io.millrace.source.Access;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MegatronFormatTest {
    private static final int UINT16 = 8;

    private Path index;
    private Path tokens;

    @BeforeEach
    void writeThreeSequences(@TempDir Path folder) throws IOException {
        index = folder.resolve("corpus.v1.idx");
        tokens = Files.write(folder.resolve("corpus.v1.bin"), HexFormat.of().parseHex("01000200ffff0400"));
        writeIndex(UINT16, new int[] {3, 0, 1}, new long[] {0, 6, 6}, false);
    }

    @ParameterizedTest
    @EnumSource
    void opensByEitherFileOrByTheirPrefix(Access access) throws IOException {
        for (Path path : List.of(index, tokens, index.resolveSibling("corpus.v1"))) {
            try (Dataset data = Dataset.open(path, ReadOptions.defaults().withAccess(access))) {
                assertThat(data.schema()).hasToString("tokens uint16[*]");
                assertThat(Contents.column(data, "tokens")).hasToString("[[1, 2, 65535], [], [4]]");
                assertThat(data.source().meanRecordBytes()).isEqualTo(8.0 / 3);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1,uint8,8", "2,int8,8", "3,int16,4", "4,int32,2", "5,int64,1", "6,float64,1"})
    void knowsEveryTokenType(int code, String type, int length) throws IOException {
        writeIndex(code, new int[] {length}, new long[] {0}, false);
        try (Dataset data = Dataset.open(index)) {
            assertThat(data.schema()).hasToString("tokens " + type + "[*]");
            assertThat(data.record(0).value("tokens").count()).isEqualTo(length);
        }
    }

    /**
     * The builders of Megatron-LM 8f7b5e9 and DeepSpeed 40eb2b3 wrote these pairs. Token i of sequence s is
     * 40503 (10 s + i + 1) mod 65521.
     */
    @ParameterizedTest
    @CsvSource({
        "uint16,1,",
        "multimodal,1,",
        "merged,2,",
        "deepspeed_uint16,1,uint16",
        "deepspeed_uint32,1,uint32",
        "deepspeed_uint64,1,uint64"
    })
    void readsWhatTheRealBuildersWrite(String name, int copies, String type) throws Exception {
        Path path = Path.of(getClass().getResource(name + ".idx").toURI());
        ReadOptions options = ReadOptions.defaults();
        if (type != null) {
            assertThatThrownBy(() -> Dataset.open(path)).hasMessageContainingAll("DeepSpeed", "setting dtype");
            options = options.withSetting("dtype", type);
        }
        int[] lengths = {3, 0, 5, 1, 4, 0};
        List<List<Integer>> expected = IntStream.range(0, copies * lengths.length)
                .map(sequence -> sequence % lengths.length)
                .mapToObj(s -> IntStream.range(0, lengths[s])
                        .mapToObj(i -> 40503 * (10 * s + i + 1) % 65521)
                        .toList())
                .toList();
        try (Dataset data = Dataset.open(path, options)) {
            assertThat(Contents.column(data, "tokens")).hasToString(expected.toString());
        }
    }

    @Test
    void followsTheStartsOfAMultimodalIndexInAnyOrder() throws IOException {
        writeIndex(UINT16, new int[] {1, 3}, new long[] {6, 0}, true);
        try (Dataset data = Dataset.open(index)) {
            assertThat(Contents.column(data, "tokens")).hasToString("[[4], [1, 2, 65535]]");
        }
    }

    @Test
    void readsPastFourGibibytes() throws IOException {
        long far = (1L << 32) - 1;
        try (RandomAccessFile sparse = new RandomAccessFile(tokens.toFile(), "rw")) {
            sparse.seek(far);
            sparse.write(new byte[] {7, 1, 9, 0});
        }
        writeIndex(UINT16, new int[] {1, 2}, new long[] {0, far}, false);
        try (Dataset data = Dataset.open(index)) {
            assertThat(Contents.column(data, "tokens")).hasToString("[[1], [263, 9]]");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {(1L << 31) + 2, (1L << 32) + 2})
    void namesOffsetsThatOverflowed(long start) throws IOException {
        try (RandomAccessFile sparse = new RandomAccessFile(tokens.toFile(), "rw")) {
            sparse.setLength(start + 4);
        }
        writeIndex(UINT16, new int[] {1, 2}, new long[] {0, (int) start}, false);

        assertThatThrownBy(() -> Dataset.open(index)).hasMessageContainingAll("overflowed at 2^31", "not " + start);
    }

    @Test
    void refusesFilesThatAreNoPair() throws IOException {
        Files.write(tokens, new byte[10]);
        assertThatThrownBy(() -> Dataset.open(tokens))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("has 10 bytes", "end at byte 8");
        Files.delete(tokens);
        assertThatThrownBy(() -> Dataset.open(index))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("corpus.v1.bin should hold its tokens");
    }

    @Test
    void damagedTokensGiveAnErrorOrValuesFromTheFile() throws IOException {
        Damaging damaging = Damaging.reading(tokens);
        assertThat(damaging.flipEachByte(0xFF).unnoticed()).isEqualTo(Files.size(tokens));
        assertThat(damaging.cutAtEachLength().unnoticed()).isZero();
    }

    @Test
    void aDamagedIndexGivesAnErrorOrValuesFromTheFile() throws IOException {
        Damaging damaging = Damaging.reading(index);
        assertThat(damaging.flipEachByte(0x01, 0x80, 0xFF).refused()).isPositive();
        assertThat(damaging.cutAtEachLength().unnoticed()).isZero();
    }

    private void writeIndex(int type, int[] lengths, long[] starts, boolean modes) throws IOException {
        int count = lengths.length;
        ByteBuffer bytes = ByteBuffer.allocate(50 + count * (modes ? 13 : 12)).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("MMIDIDX\0\0".getBytes(StandardCharsets.US_ASCII));
        bytes.putLong(1).put((byte) type).putLong(count).putLong(2);
        for (int length : lengths) {
            bytes.putInt(length);
        }
        for (long start : starts) {
            bytes.putLong(start);
        }
        Files.write(index, bytes.putLong(0).putLong(count).array());
    }
}
