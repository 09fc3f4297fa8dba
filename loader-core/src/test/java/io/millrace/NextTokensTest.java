package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.BOOL;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.UINT16;
import static io.millrace.schema.ElementType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NextTokensTest {
    private static final long X = -100;

    @TempDir
    Path folder;

    @Test
    void shiftsPaddedTokensAndIgnoresEndsPaddingAndWhatTheMaskLeavesOut() throws IOException {
        Batch batch = Loader.builder(chats("0011", "1", "", "110"))
                .field("all", Field.nextTokens("tokens"))
                .field("some", Field.nextTokens("tokens", "trained").as(INT32).pad(-1))
                .build()
                .batch(0, 1, 2, 3);
        assertThat(batch.tensor("all").toLongArray()).containsExactly(2, 3, 4, X, X, X, X, X, X, X, X, X, 32, 33, X, X);
        assertThat(batch.tensor("some").toIntArray())
                .containsExactly(-1, 3, 4, -1, -1, -1, -1, -1, -1, -1, -1, -1, 32, -1, -1, -1);
        assertThat(batch.globalTrained("all")).isEqualTo(5);
        assertThat(batch.globalTrained("some")).isEqualTo(3);
    }

    @Test
    void trainsTheSeparatorIfTheLastTokenIsTrained() throws IOException {
        Batch batch = packed(chats("011", "10"), 8).build().epoch(0).iterator().next();
        assertThat(batch.tensor("x").toLongArray()).containsExactly(11, 12, 99, 1, 2, 3, 99, 0);
        assertThat(batch.tensor("y").toLongArray()).containsExactly(X, X, X, 2, 3, 99, X, X);
        assertThat(batch.tensor("mask").toLongArray()).containsExactly(1, 0, 0, 0, 1, 1, 1, 0);
        assertThat(batch.tensor("as released").toLongArray()).containsExactly(1, 0, 0, 0, 1, 1, 0, 0);
    }

    @Test
    void doesNotTeachStoppingWhereARecordWasTruncated() throws IOException {
        Batch batch =
                packed(chats("1111"), 4).truncate(2).build().epoch(0).iterator().next();
        assertThat(batch.tensor("x").toLongArray()).containsExactly(1, 2, 99, 0);
        assertThat(batch.tensor("y").toLongArray()).containsExactly(2, X, X, X);
        assertThat(batch.tensor("mask").toLongArray()).containsExactly(1, 1, 0, 0);
    }

    @Test
    void padsOnTheLeftAndToAMultiple() throws IOException {
        UnaryOperator<Field> padded = field -> field.padLeft().padToMultiple(4);
        Loader loader = Loader.builder(chats("111", "11"))
                .field("x", padded.apply(Field.int64("tokens")))
                .field("y", padded.apply(Field.nextTokens("tokens")))
                .field("at", padded.apply(Field.positions("tokens")))
                .field("both", padded.apply(Field.join(Field.int64("tokens"), Field.mask("tokens"), Field.int64("id"))))
                .build();
        Batch batch = loader.batch(0, 1);
        assertThat(batch.tensor("x").toLongArray()).containsExactly(0, 1, 2, 3, 0, 0, 11, 12);
        assertThat(batch.tensor("x").offset(1)).isEqualTo(6);
        assertThat(batch.tensor("y").toLongArray()).containsExactly(X, 2, 3, X, X, X, 12, X);
        assertThat(batch.tensor("both").toLongArray())
                .containsExactly(0, 1, 2, 3, 0, 1, 1, 1, 0, 0, 0, 11, 12, 0, 0, 1, 1, 1);
        long[] positions = new long[8];
        loader.reader("at").read(new long[] {0, 1}, positions);
        assertThat(positions).containsExactly(0, 0, 1, 2, 0, 0, 0, 1);
    }

    @Test
    void labelsRowsOfAFixedLength() throws IOException {
        Dataset windows = chats("111111").select("tokens").windows(Windows.of("tokens", 3));
        Batch batch = Loader.builder(windows)
                .truncate(2)
                .field("y", Field.nextTokens("tokens"))
                .build()
                .batch(1, 0);
        assertThat(batch.tensor("y").toLongArray()).containsExactly(5, 6, X, 2, 3, X);
    }

    @Test
    void refusesWhatWouldTrainOnTheWrongTokens() throws IOException {
        Dataset data = chats("111");
        assertThatThrownBy(() -> Loader.builder(data)
                        .field("x", Field.int64("tokens").padLeft())
                        .field("mask", Field.mask("tokens"))
                        .build())
                .hasMessageContaining("field \"mask\" would not line up");
        assertThatThrownBy(() -> Loader.builder(data)
                        .field("x", Field.int64("tokens").padTo(8))
                        .field("y", Field.nextTokens("tokens"))
                        .build())
                .hasMessageContaining("field \"y\" would not line up");
        assertThatThrownBy(() -> packed(data, 8)
                        .field("z", Field.int64("trained").padLeft())
                        .build())
                .hasMessageContaining("packed in rows of 8");
        assertThatThrownBy(() -> Loader.builder(data)
                        .field("y", Field.nextTokens("tokens").as(UINT16))
                        .build())
                .hasMessageContaining("cannot be padded with -100");
        assertThatThrownBy(
                        () -> packed(data, 8).build().epoch(0).iterator().next().globalTrained("x"))
                .hasMessageContaining("name a field of nextTokens");
        Dataset uneven = Dataset.open(Tables.write(
                folder,
                1,
                (writer, id) -> {
                    writer.column("tokens").put(new int[3]);
                    writer.column("trained").put(new int[2]);
                },
                Column.of("tokens", INT32, VARIABLE),
                Column.of("trained", UINT8, VARIABLE)));
        assertThatThrownBy(() -> Loader.builder(uneven)
                        .field("y", Field.nextTokens("tokens", "trained"))
                        .build()
                        .batch(0))
                .hasMessageContaining("\"trained\" of record 0 has length 2 but is the loss mask of 3 tokens");
    }

    private static LoaderBuilder packed(Dataset data, int length) {
        return Loader.builder(data)
                .shuffle(false)
                .pack(length, 99)
                .lengthOf("tokens")
                .field("x", Field.int64("tokens"))
                .field("y", Field.nextTokens("tokens", "trained"))
                .field("mask", Field.int64("trained"))
                .field("as released", Field.int64("trained").pad(0));
    }

    /** Record r has the tokens 10r + 1 onward, and a mask of the given digits. */
    private Dataset chats(String... masks) throws IOException {
        return Dataset.open(Tables.write(
                folder,
                masks.length,
                (writer, id) -> {
                    writer.column("tokens")
                            .put(IntStream.rangeClosed(1, masks[id].length())
                                    .map(i -> 10 * id + i)
                                    .toArray());
                    writer.column("trained")
                            .put(masks[id].chars().map(digit -> digit - '0').toArray());
                },
                Column.of("tokens", UINT16, VARIABLE),
                Column.of("trained", BOOL, VARIABLE)));
    }
}
