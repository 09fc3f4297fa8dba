package io.millrace.formats.numpy;

import io.millrace.formats.internal.Task;
import io.millrace.formats.internal.arrays.ArraySet;
import io.millrace.formats.internal.arrays.StoredArray;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Rewrites an array from Fortran order to row-major order, a tile of records at a time. Read in place, a shuffled record
 * would cost a cache miss, or a page from the disk, for each of its items.
 */
final class Transposer {
    private static final int TILE_BYTES = 8 << 20;

    private final StoredArray array;
    private final List<Long> shape;
    private final int itemBytes;

    /** Takes an array that is not empty. */
    Transposer(StoredArray array, List<Long> shape, int itemBytes) {
        this.array = array;
        this.shape = shape;
        this.itemBytes = itemBytes;
    }

    void writeTo(OutputStream out, ArraySet set) throws IOException {
        long records = array.records();
        Task task = set.task("Reordering", records);
        int rowBytes = array.layout().bytes();
        int tileRows = (int) Math.min(records, Math.max(1, TILE_BYTES / rowBytes));
        byte[] tile = new byte[tileRows * rowBytes];
        byte[] run = new byte[tileRows * itemBytes];
        ByteBuffer runView = ByteBuffer.wrap(run);
        for (long first = 0; first < records; first += tileRows) {
            int rows = (int) Math.min(tileRows, records - first);
            for (int item = 0; item < rowBytes / itemBytes; item++) {
                long position = array.position() + (columnMajorIndex(item) * records + first) * itemBytes;
                array.file().read(position, runView.clear().limit(rows * itemBytes));
                for (int row = 0; row < rows; row++) {
                    System.arraycopy(run, row * itemBytes, tile, row * rowBytes + item * itemBytes, itemBytes);
                }
            }
            out.write(tile, 0, rows * rowBytes);
            task.reach(first + rows);
        }
        task.finish();
    }

    /** Renumbers an item of a record, from the last axis varying fastest to the first. */
    private long columnMajorIndex(int rowMajorIndex) {
        long index = 0;
        long rest = rowMajorIndex;
        for (int axis = shape.size() - 1; axis > 0; axis--) {
            long size = shape.get(axis);
            index = index * size + rest % size;
            rest /= size;
        }
        return index;
    }
}
