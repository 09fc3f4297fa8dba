package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.BOOL;
import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.INT64;
import static io.millrace.schema.ElementType.TEXT;
import static io.millrace.schema.ElementType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConstantTest {
    private static final Column TOKENS = Column.of("tokens", INT32, VARIABLE);
    private static final Column MASK = Column.of("mask", BOOL, VARIABLE);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"BOOL", "INT16", "INT64", "FLOAT32"})
    void mixesAndResumesAsAStoredMaskOfOnesDoes(ElementType type) throws IOException {
        Column mask = MASK.withType(type);
        Dataset chats = masked(mask, 2);
        Dataset stored = masked(mask, 1);
        Dataset added = stored.select("id", "tokens").withConstant(mask, 1, "tokens");
        List<String> expected = labels(mix(chats, stored).build().epoch(0));

        Loader first = mix(chats, added).build();
        assertThat(labels(first.epoch(0))).isEqualTo(expected);
        first.epoch(0, 6).iterator().next();
        assertThat(labels(mix(chats, added).resume(first.checkpoint()).build().epoch(0)))
                .isEqualTo(expected.subList(7, expected.size()));
    }

    @Test
    void addsAFixedColumnThatEveryReaderSees() throws IOException {
        Dataset data = masked(MASK, 2)
                .withConstant(Column.of("domain", UINT8), 2)
                .withConstant(Column.of("weights", FLOAT32, 2), 0.5);
        Batch batch = Loader.builder(data)
                .field("domain", Field.oneHot("domain"))
                .field("joined", Field.float32("domain", "weights"))
                .build()
                .batch(5, 0);
        Path copy = folder.resolve("copy.mill");
        data.writeTo(copy);

        assertThat(batch.tensor("domain").toFloatArray()).containsExactly(0, 0, 1, 0, 0, 1);
        assertThat(batch.tensor("joined").toFloatArray()).containsExactly(2, 0.5f, 0.5f, 2, 0.5f, 0.5f);
        assertThat(data.where("domain=2").size()).isEqualTo(data.size());
        assertThat(data.where("domain=1").size()).isZero();
        assertThat(data.verify()).isEmpty();
        assertThat(Dataset.open(copy).statistics("weights").sum()).isEqualTo(data.size());
    }

    @Test
    void refusesWhatItCannotAdd() throws IOException {
        Dataset data = masked(MASK, 1).select("tokens").withConstant(Column.of("n", INT64), 0);

        assertThatThrownBy(() -> data.withConstant(MASK, 1)).hasMessageContaining("name the column");
        assertThatThrownBy(() -> data.withConstant(MASK, 1, "n")).hasMessageContaining("does not vary");
        assertThatThrownBy(() -> data.withConstant(Column.of("a", UINT8), 256)).hasMessageContaining("cannot hold");
        assertThatThrownBy(() -> data.withConstant(Column.of("a", TEXT), 1)).hasMessageContaining("plain numbers");
        assertThatThrownBy(() -> data.withConstant(Column.of("n", UINT8), 1)).hasMessageContaining("\"n\"");
        assertThatThrownBy(() -> mix(masked(MASK, 1), data).build()).hasMessageContaining("withConstant");
    }

    private static LoaderBuilder mix(Dataset chats, Dataset documents) {
        return Loader.builder(Mix.of(chats, 1).and(documents, 2).byTokens())
                .pack(64, 99)
                .lengthOf("tokens")
                .batchSize(4)
                .field("y", Field.nextTokens("tokens", "mask"));
    }

    private static List<String> labels(Batches batches) {
        return batches.stream()
                .map(batch -> Arrays.toString(batch.tensor("y").toLongArray()))
                .toList();
    }

    /** Records of up to 150 tokens, of which every {@code period}-th is trained. */
    private Dataset masked(Column mask, int period) throws IOException {
        return Dataset.open(Tables.write(
                folder,
                200,
                (writer, id) -> {
                    int[] tokens = IntStream.range(100, 100 + id * 37 % 151).toArray();
                    writer.column("tokens").put(tokens);
                    writer.column("mask")
                            .put(Arrays.stream(tokens)
                                    .map(token -> token % period == 0 ? 1 : 0)
                                    .toArray());
                },
                TOKENS,
                mask));
    }
}
