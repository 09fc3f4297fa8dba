package io.millrace.djl;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.ndarray.types.Shape;
import ai.djl.training.GradientCollector;
import ai.djl.training.dataset.Batch;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.agrona.BufferUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LifetimeTest extends EngineFixture {
    private static final int STEPS = 1000;
    private static final Device[] TWO_DEVICES = {Device.cpu(), Device.cpu()};

    /** Every buffer that the loader has filled for field x, by its address. */
    private final Map<Long, WeakReference<ByteBuffer>> buffers = new ConcurrentHashMap<>();

    /** Ways to make an array outlive its batch. */
    enum Escape {
        ATTACHED((batch, other) -> attached(x(batch), other)),
        DETACHED((batch, other) -> {
            x(batch).detach();
            return x(batch);
        }),
        BORROWED((batch, other) -> {
            x(batch).tempAttach(other);
            return x(batch);
        }),
        VIEW((batch, other) -> attached(x(batch).reshape(2, -1).transpose(), other)),
        VIEW_FROM_A_SUBMANAGER((batch, other) -> {
            NDManager scope = batch.getManager().newSubManager().newSubManager();
            x(batch).tempAttach(scope);
            NDArray view = attached(x(batch).expandDims(0), other);
            scope.close();
            return view;
        }),
        VIEW_OF_AN_ARRAY_THAT_LEFT_AND_CLOSED((batch, other) -> {
            try (NDArray moved = attached(x(batch), other)) {
                return moved.reshape(2, -1);
            }
        }),
        PART_OF_A_SPLIT((batch, other) -> attached(x(batch.split(TWO_DEVICES, true)[1]), other));

        final BiFunction<Batch, NDManager, NDArray> from;

        Escape(BiFunction<Batch, NDManager, NDArray> from) {
            this.from = from;
        }
    }

    @Test
    void sharesTheLoadersBuffersAndRecyclesThemWhenBatchesClose() throws IOException {
        assertSharesAndRecycles(Batch::close);
    }

    @Test
    void recyclesWhenTheBatchsManagerCloses() throws IOException {
        assertSharesAndRecycles(batch -> batch.getManager().close());
    }

    @Test
    void recyclesAfterSplitsAndClosedViews() throws IOException {
        assertSharesAndRecycles(batch -> {
            x(batch).reshape(2, -1).close();
            batch.split(TWO_DEVICES, true);
            batch.split(new Device[] {Device.cpu()}, true);
            batch.close();
        });
    }

    @ParameterizedTest
    @EnumSource
    void neverChangesAnArrayThatOutlivesItsBatch(Escape escape) throws IOException {
        DjlDataset dataset = adapt(observed()).build();
        Batch batch = first(dataset);
        NDArray kept = closeLater(escape.from.apply(batch, manager.newSubManager()));
        float[] before = kept.toFloatArray();
        batch.close();

        pass(dataset);
        assertThat(kept.toFloatArray()).isEqualTo(before);
    }

    @Test
    void neverChangesTheInputsOfAGradientThatIsTakenLater() throws IOException {
        DjlDataset dataset = adapt(observed()).build();
        NDArray weights = manager.ones(new Shape(4));
        weights.setRequiresGradient(true);
        try (GradientCollector collector = Engine.getInstance().newGradientCollector()) {
            Batch batch = first(dataset);
            float[] inputs = x(batch).toFloatArray();
            NDArray loss = attached(x(batch).mul(weights).sum(), manager);
            batch.close();

            pass(dataset);
            collector.backward(loss);
            assertThat(weights.getGradient().toFloatArray()).isEqualTo(inputs);
        }
    }

    @Test
    void keepsAViewsMemoryAfterItsLoaderIsCollected() throws IOException {
        NDArray view = viewFromAClosedLoader();
        System.gc();
        assertThat(buffers.get(address(view)).get()).isNotNull();
        assertThat(view.toFloatArray()).containsExactly(0, 1, 2, 3);
    }

    @Test
    void copiesOnceArraysAreBeingKeptSoThatTheyCostOnlyTheirOwnMemory() throws IOException {
        int shared = 0;
        for (Batch batch : adapt(observed()).build().getData(manager)) {
            shared += isShared(batch) ? 1 : 0;
            x(batch).sum().attach(manager);
            batch.close();
        }
        assertThat(shared).isEqualTo(1);
    }

    @Test
    void keepsOpenBatchesValidPastTheLoadersCloseAndLendsOnlyAFew() throws IOException {
        List<Batch> open = new ArrayList<>();
        try (Loader loader = observed().build()) {
            DjlDataset.builder(loader).data("x").build().getData(manager).forEach(open::add);
        }
        assertThat(open).hasSize(STEPS).allMatch(batch -> values(batch).equals(batch.getIndices()));
        assertThat(open.stream().filter(this::isShared)).hasSize(Lender.MAX_OPEN_LOANS);
    }

    @Test
    void protectsAViewMadeInAnotherManagerWhenAskedToCopy() throws IOException {
        DjlDataset dataset = adapt(observed()).copy(true).build();
        Batch batch = first(dataset);
        NDArray view = x(batch).get(manager, new NDIndex("1:3"));
        batch.close();

        pass(dataset);
        assertThat(view.toFloatArray()).containsExactly(1, 2);
    }

    private NDArray viewFromAClosedLoader() throws IOException {
        try (Loader loader = observed().build();
                Batch batch = first(DjlDataset.builder(loader).data("x").build())) {
            return Escape.VIEW_OF_AN_ARRAY_THAT_LEFT_AND_CLOSED.from.apply(batch, manager);
        }
    }

    private void assertSharesAndRecycles(Consumer<Batch> finish) throws IOException {
        for (Batch batch : adapt(observed()).build().getData(manager)) {
            assertThat(isShared(batch)).isTrue();
            finish.accept(batch);
        }
        assertThat(buffers).hasSizeLessThan(10);
    }

    /** Returns a loader that prefetches little, and so reuses a free buffer at once. */
    private LoaderBuilder observed() throws IOException {
        return numbers(4 * STEPS).batchSize(4).shuffle(false).prefetchBytes(1).transform((batch, record, random) -> {
            ByteBuffer buffer = batch.tensor("x").bytes();
            buffers.put(BufferUtil.address(buffer), new WeakReference<>(buffer));
        });
    }

    private boolean isShared(Batch batch) {
        WeakReference<ByteBuffer> buffer = buffers.get(address(x(batch)));
        return buffer != null && !buffer.refersTo(null);
    }

    private static long address(NDArray array) {
        return BufferUtil.address(array.toByteBuffer(true));
    }

    private static NDArray x(Batch batch) {
        return batch.getData().head();
    }

    private static NDArray attached(NDArray array, NDManager manager) {
        array.attach(manager);
        return array;
    }
}
