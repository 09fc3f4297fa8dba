package io.millrace.djl;

import ai.djl.Device;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.training.dataset.Batch;
import ai.djl.translate.Batchifier;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A DJL batch that splits by rows into parts whose sizes differ by at most one. Its indices are the records' ids. */
final class DjlBatch extends Batch {
    private final @Nullable String indivisibleField;

    /** Boxes an id only when it is asked for. */
    private static final class Ids extends AbstractList<Long> implements RandomAccess {
        private final long[] ids;

        Ids(long[] ids) {
            this.ids = ids;
        }

        @Override
        public Long get(int index) {
            return ids[index];
        }

        @Override
        public int size() {
            return ids.length;
        }
    }

    DjlBatch(
            NDManager manager,
            NDList data,
            NDList labels,
            io.millrace.Batch source,
            long steps,
            @Nullable String indivisibleField) {
        super(
                manager,
                data,
                labels,
                source.rows(),
                Batchifier.STACK,
                Batchifier.STACK,
                source.step() + 1,
                steps,
                new Ids(source.ids()));
        this.indivisibleField = indivisibleField;
    }

    /** Leaves out the devices that would get no rows. */
    @Override
    public Batch[] split(Device[] devices, boolean evenSplit) {
        if (devices.length == 1) {
            return super.split(devices, evenSplit);
        }
        if (indivisibleField != null) {
            throw new IllegalArgumentException("field \"" + indivisibleField + "\" has no entry for each row, so the"
                    + " batch cannot be split across devices; pad the field, or give each device a rank of its own");
        }
        if (evenSplit && getSize() % devices.length != 0) {
            throw new IllegalArgumentException("a batch of " + getSize() + " cannot be split evenly across "
                    + devices.length + " devices; use a multiple as the batch size, and drop the last batch");
        }
        Batch[] parts = new Batch[Math.max(1, Math.min(devices.length, getSize()))];
        Arrays.setAll(parts, i -> part(firstRow(i, parts.length), firstRow(i + 1, parts.length), devices[i]));
        return parts;
    }

    private int firstRow(int part, int parts) {
        return (int) ((long) getSize() * part / parts);
    }

    private Batch part(int from, int to, Device device) {
        boolean idPerRow = getIndices().size() == getSize();
        return new Batch(
                getManager().newSubManager(device),
                rows(getData(), from, to, device),
                rows(getLabels(), from, to, device),
                to - from,
                Batchifier.STACK,
                Batchifier.STACK,
                getProgress(),
                getProgressTotal(),
                idPerRow ? getIndices().subList(from, to) : List.of());
    }

    private static NDList rows(NDList arrays, int from, int to, Device device) {
        NDList rows = new NDList(arrays.size());
        for (NDArray array : arrays) {
            NDArray slice = array.get(new NDIndex().addSliceDim(from, to)).toDevice(device, false);
            slice.setName(array.getName());
            rows.add(slice);
        }
        return rows;
    }
}
