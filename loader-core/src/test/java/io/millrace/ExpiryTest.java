package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is borrowed fails once it is due, rather than showing another record. */
class ExpiryTest {
    private Dataset data;
    private Loader loader;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        data = Dataset.open(Stamped.write(folder.resolve("data.mill"), 1, 2000));
        loader = Stamped.loader(data).threads(1).build();
    }

    @AfterEach
    void close() throws IOException {
        loader.close();
        data.close();
    }

    @Test
    void aValueFailsOnceItsCursorHasMoved() {
        Cursor cursor = data.record(3);
        Value row = cursor.value("row");
        Value name = cursor.value("name");
        assertThat(cursor.value("row").getInt(0)).isEqualTo(row.getInt(0)).isEqualTo(4);

        cursor.next();

        assertThat(cursor.value("row").getInt(0)).isEqualTo(5);
        assertAllFail(
                "was of record 3",
                row::count,
                row::shape,
                row::asByteBuffer,
                row::asDirectBuffer,
                () -> row.getInt(0),
                () -> row.getDouble(0),
                () -> row.getNumber(0),
                () -> row.copyTo(new int[Stamped.WIDTH], 0),
                () -> name.getText(0));
    }

    @Test
    void theTensorsCursorAndValuesOfABatchExpireWithIt() {
        Iterator<Batch> batches = loader.epoch(0).iterator();
        Batch first = batches.next();
        Tensor tensor = first.tensor("tail");
        Cursor cursor = first.records().moveTo(0);
        Value value = cursor.value("stamp");

        batches.next();
        assertAllFail("its batch has expired", () -> value.getInt(0));
        batches.forEachRemaining(later -> {
            Stamped.check(later.records(), 1);
            assertAllFail(
                    "call retain()",
                    first::records,
                    tensor::longs,
                    tensor::bytes,
                    tensor::shape,
                    () -> tensor.getNumber(0),
                    cursor::next,
                    cursor::id,
                    () -> cursor.seek(0),
                    () -> cursor.value("stamp"));
        });
    }

    @Test
    void thoseOfARetainedBatchLastUntilItIsReleased() {
        Iterator<Batch> batches = loader.epoch(0).iterator();
        Batch first = batches.next().retain();
        Tensor tensor = first.tensor("row");
        Value value = first.records().moveTo(0).value("stamp");
        batches.forEachRemaining(later -> Stamped.check(later.records(), 1));

        assertThat(value.getLong(0)).isEqualTo(first.id(0) + 1);
        assertThat(tensor.floats().get(0)).isEqualTo(first.id(0) + 1);
        first.release();
        assertAllFail("batch", tensor::floats, () -> value.getLong(0));
    }

    @Test
    void closingFromAnotherThreadEndsTheBatchAndTheLoop() {
        Iterator<Batch> batches = loader.epoch(0).iterator();
        Batch batch = batches.next();
        Cursor cursor = batch.records();

        CompletableFuture.runAsync(loader::close).join();

        assertAllFail("closed", batch::size, batch::retain, cursor::next, batches::next);
    }

    private static void assertAllFail(String message, ThrowingCallable... uses) {
        List.of(uses)
                .forEach(
                        use -> assertThatIllegalStateException().isThrownBy(use).withMessageContaining(message));
    }
}
