package io.millrace.djl;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import io.millrace.Batch;
import io.millrace.Tensor;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the loader's batches into DJL's. */
final class Handover {
    private final List<String> data;
    private final List<String> labels;
    private final boolean alwaysCopy;
    private final Lender lender = new Lender();

    /** Makes one batch's arrays: on the loader's buffers if there is a loan, and otherwise as copies. */
    private record Maker(Batch batch, NDManager manager, Lender.@Nullable Loan loan) {
        NDList arraysOf(List<String> fields) {
            NDList arrays = new NDList(fields.size());
            for (String field : fields) {
                Tensor tensor = batch.tensor(field);
                Shape shape = tensor.isSparse() ? new Shape(tensor.count()) : new Shape(tensor.shape());
                arrays.add(array(field, tensor.bytes(), shape, DataTypes.of(tensor, manager.getEngine())));
                if (tensor.isSparse()) {
                    arrays.add(ints(field + ".indices", tensor.indices()));
                    arrays.add(ints(field + ".offsets", tensor.sampleOffsets()));
                } else if (isRagged(tensor)) {
                    arrays.add(ints(field + ".offsets", recordOffsets(tensor)));
                }
            }
            return arrays;
        }

        private IntBuffer recordOffsets(Tensor tensor) {
            IntBuffer offsets = IntBuffer.allocate(batch.size() + 1);
            for (int record = 0; record < batch.size(); record++) {
                offsets.put(tensor.offset(record));
            }
            return offsets.put(tensor.count()).flip();
        }

        /** Copies, because an engine can share only a {@code ByteBuffer}. */
        private NDArray ints(String name, IntBuffer values) {
            NDArray array = copy(values, new Shape(values.remaining()), DataType.INT32);
            array.setName(name);
            return array;
        }

        private NDArray array(String name, ByteBuffer values, Shape shape, DataType type) {
            NDArray array = loan == null ? copy(values, shape, type) : manager.create(loan.keep(values), shape, type);
            array.setName(name);
            return array;
        }

        /** Duplicates, since the array that {@code create} makes lies in a Java buffer that its views do not keep. */
        private NDArray copy(Buffer values, Shape shape, DataType type) {
            try (NDArray shared = manager.create(values, shape, type)) {
                return shared.duplicate();
            }
        }
    }

    Handover(List<String> data, List<String> labels, boolean alwaysCopy) {
        this.data = data;
        this.labels = labels;
        this.alwaysCopy = alwaysCopy;
    }

    /** Returns a batch with a manager of its own under {@code parent}, as one of an epoch's {@code steps}. */
    DjlBatch convert(Batch batch, long steps, NDManager parent) {
        NDManager manager = parent.newSubManager();
        try {
            Maker maker = new Maker(batch, manager, alwaysCopy ? null : lender.lend(batch, manager));
            String indivisible = indivisible(batch, data);
            return new DjlBatch(
                    manager,
                    maker.arraysOf(data),
                    maker.arraysOf(labels),
                    batch,
                    steps,
                    indivisible == null ? indivisible(batch, labels) : indivisible);
        } catch (RuntimeException | Error e) {
            manager.close();
            throw e;
        }
    }

    /** Returns a field whose first axis is not the batch's rows, if there is one. */
    private static @Nullable String indivisible(Batch batch, List<String> fields) {
        for (String field : fields) {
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
