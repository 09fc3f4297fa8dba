package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Kernels;
import io.millrace.internal.kernel.PixelKernels;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import io.millrace.source.Cut;
import io.millrace.source.ImageDecoding;
import io.millrace.source.Pixels;
import org.agrona.concurrent.UnsafeBuffer;

/** Reads a column's images, whether they are stored as files or as pixels. For one thread. */
final class StoredImages {
    private static final int TILE_BYTES = 16 << 10;

    private final PartWriter writer;
    private final Input input;
    private final int channels;
    private final UnsafeBuffer file = new UnsafeBuffer();

    private final UnsafeBuffer tile = new UnsafeBuffer(new byte[0]);
    private Step step = new Step();
    private int entry;

    StoredImages(PartWriter writer) {
        this.writer = writer;
        input = writer.input;
        channels = input.column().rank() == 2 ? 1 : input.column().size(2);
    }

    /** Moves to one of a step's located entries. */
    void moveTo(Step records, int chosen) {
        step = records;
        entry = chosen;
    }

    int channels() {
        return channels;
    }

    boolean isEncoded() {
        return input.column().isEncoded();
    }

    DataException fault(String fault) {
        return writer.fault(step, entry, fault);
    }

    /** Makes {@code target} a cut of an encoded image. */
    void decode(Cut cut, Pixels target) throws DataException {
        ImageDecoding.decode(input.spans(), entry, writer.context.sourceName(), step.ids()[entry], cut, file, target);
    }

    /** Fills a region from an image that is stored as pixels, a tile of rows at a time. */
    void copy(int left, int top, Pixels region) {
        int stride = input.axis(entry, 1) * channels;
        int width = region.width();
        int tileRows = Math.max(1, TILE_BYTES / stride);
        if (tile.capacity() < Math.max(stride, TILE_BYTES) + Kernels.SLACK) {
            tile.wrap(new byte[Math.max(stride, TILE_BYTES) + Kernels.SLACK]);
        }
        for (int row = 0; row < region.height(); row += tileRows) {
            int rows = Math.min(tileRows, region.height() - row);
            input.copy(entry, (top + row) * stride + left * channels, (rows - 1) * stride + width * channels, tile, 0);
            PixelKernels.BEST.pack(tile.byteArray(), stride, channels, region.packed(), row * width, width, rows);
        }
    }
}
