package io.millrace.djl;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import io.millrace.Batch;
import io.millrace.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies the loader's batches into DJL's. For one thread. */
final class BatchConverter {
    private final List<String> data;
    private final List<String> labels;
    private final List<String> allFields;
    // Offsets and indices pass through this. Given any other kind of buffer, DJL allocates a direct one each time.
    private ByteBuffer scratch = ByteBuffer.allocateDirect(0);

    BatchConverter(List<String> data, List<String> labels) {
        this.data = data;
        this.labels = labels;
        allFields = Stream.concat(data.stream(), labels.stream()).toList();
    }

    /** Returns a batch with a manager of its own under {@code parent}, as one of an epoch's {@code steps}. */
    DjlBatch convert(Batch batch, long steps, NDManager parent) {
        NDManager manager = parent.newSubManager();
        try {
            return new DjlBatch(
                    manager,
                    arrays(manager, batch, data),
                    arrays(manager, batch, labels),
                    batch,
                    steps,
                    indivisibleField(batch));
        } catch (RuntimeException | Error e) {
            manager.close();
            throw e;
        }
    }

    private NDList arrays(NDManager manager, Batch batch, List<String> fields) {
        NDList arrays = new NDList(fields.size());
        for (String field : fields) {
            Tensor tensor = batch.tensor(field);
            Shape shape = tensor.isSparse() ? new Shape(tensor.count()) : new Shape(tensor.shape());
            arrays.add(copy(manager, field, tensor.bytes(), shape, DataTypes.of(tensor, manager.getEngine())));
            if (tensor.isSparse()) {
                arrays.add(copyInts(manager, field + ".indices", tensor.indices()));
                arrays.add(copyInts(manager, field + ".offsets", tensor.sampleOffsets()));
            } else if (isRagged(tensor)) {
                arrays.add(copyInts(manager, field + ".offsets", recordOffsets(tensor, batch.size())));
            }
        }
        return arrays;
    }

    private NDArray copyInts(NDManager manager, String name, IntBuffer values) {
        Shape shape = new Shape(values.remaining());
        int bytes = values.remaining() * Integer.BYTES;
        if (bytes > scratch.capacity()) {
            scratch = ByteBuffer.allocateDirect(Math.max(bytes, 2 * scratch.capacity()))
                    .order(ByteOrder.nativeOrder());
        }
        scratch.clear().limit(bytes).asIntBuffer().put(values);
        return copy(manager, name, scratch, shape, DataType.INT32);
    }

    /** Makes one copy: {@code create} only wraps a direct buffer, and the duplicate lies in the engine's own memory. */
    private static NDArray copy(NDManager manager, String name, ByteBuffer values, Shape shape, DataType type) {
        try (NDArray wrapper = manager.create(values, shape, type)) {
            NDArray array = wrapper.duplicate();
            array.setName(name);
            return array;
        }
    }

    private static IntBuffer recordOffsets(Tensor tensor, int records) {
        IntBuffer offsets = IntBuffer.allocate(records + 1);
        for (int record = 0; record < records; record++) {
            offsets.put(tensor.offset(record));
        }
        return offsets.put(tensor.count()).flip();
    }

    /** Returns a field whose first axis is not the batch's rows, if there is one. */
    private @Nullable String indivisibleField(Batch batch) {
        for (String field : allFields) {
            Tensor tensor = batch.tensor(field);
            if (tensor.isSparse() || isRagged(tensor) || tensor.size(0) != batch.rows()) {
                return field;
            }
        }
        return null;
    }

    private static boolean isRagged(Tensor tensor) {
        return tensor.isVariable() && tensor.rank() == 1;
    }
}
