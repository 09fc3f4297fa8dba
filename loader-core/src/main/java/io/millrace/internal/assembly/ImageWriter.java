package io.millrace.internal.assembly;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.PixelKernels;
import io.millrace.internal.kernel.Transposer;
import io.millrace.internal.order.RecordRandom;
import io.millrace.internal.plan.Step;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.Fingerprint;
import io.millrace.source.Pixels;
import java.util.Arrays;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/** Takes images through a field's steps, one at a time, and converts the result. A cell is a pixel. */
final class ImageWriter extends PartWriter {
    private final List<ImageStep> steps;
    private final int part;
    private final long seed;
    private final long salt;
    private final StoredImages stored = new StoredImages(this);
    private final Canvas canvas = new Canvas(stored);
    private final RecordRandom random = new RecordRandom();

    private final Transposer converter;
    private final float[] planeConstants;
    private final UnsafeBuffer levels = new UnsafeBuffer(new byte[0]);
    private Crops crops = new Crops(0);

    /** Takes the part's place in its field, and the column as it is after the steps. */
    ImageWriter(Context context, int part, Column result, Arithmetic arithmetic, long seed) {
        super(
                context,
                context.steps().channelsFirst ? channelAxis(result) : new int[0],
                Arrays.copyOf(result.shape(), 2),
                context.steps().channelsFirst ? new int[0] : channelAxis(result));
        this.part = part;

        this.seed = seed;
        steps = context.steps().imageSteps;
        salt = new Fingerprint().add(context.field().name()).add(part).value();
        converter = new Transposer(ElementType.UINT8, type, arithmetic, planes);
        planeConstants =
                type == ElementType.FLOAT32 && cellWidth == 1 ? arithmetic.channelConstants(planes) : new float[0];
    }

    /** Takes the crops of the tensor that is written next. */
    void describeIn(Crops next) {
        crops = next;
    }

    @Override
    int axis(int entry, int axis) {
        return ImageStep.size(steps, input.axis(entry, axis), input.axis(entry, 1 - axis));
    }

    @Override
    void write(CellRuns runs, int from, int to, Destination out, Step step) throws DataException {
        for (int run = from; run < to; ) {
            int entry = runs.entry(run);
            Pixels image = make(step, entry);
            boolean unpacked = false;
            for (; run < to && runs.entry(run) == entry; run++) {
                if (planeConstants.length > 0 && out.isOffHeap() && runs.cells(run) >= PixelKernels.LEAST_PIXELS) {
                    PixelKernels.BEST.toPlanes(
                            image.packed(),
                            runs.source(run),
                            runs.cells(run),
                            planeConstants,
                            out,
                            runs.target(run),
                            runs.planeStride(run));
                } else {
                    if (!unpacked) {
                        unpack(image);
                        unpacked = true;
                    }
                    convert(runs, run, out, step);
                }
            }
        }
    }

    private Pixels make(Step step, int entry) throws DataException {

        random.reset(seed, step.epoch(), Hash.of(crops.key(entry), salt));
        stored.moveTo(step, entry);
        canvas.start(input.axis(entry, 1), input.axis(entry, 0));
        for (int i = 0; i < steps.size(); i++) {
            steps.get(i).apply(canvas, random);
        }
        canvas.describe(crops, entry, part);
        return canvas.pixels();
    }

    private void unpack(Pixels image) {
        int bytes = image.width() * image.height() * image.channels();
        if (levels.capacity() < bytes) {
            levels.wrap(new byte[bytes + bytes / 4]);
        }
        image.writeTo(levels, 0);
    }

    private void convert(CellRuns runs, int run, Destination out, Step step) throws DataException {
        int first = runs.source(run) * cellWidth;
        int misfit = converter.copy(
                levels, 0, first, runs.cells(run) * cellWidth, out, runs.target(run), runs.planeStride(run));
        if (misfit != Converter.ALL_FIT) {
            throw misfit(step, runs.entry(run), input.column(), levels.getByte(misfit) & 0xFF);
        }
    }

    private static int[] channelAxis(Column images) {
        return Arrays.copyOfRange(images.shape(), 2, images.rank());
    }
}
