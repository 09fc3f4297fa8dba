package io.millrace.internal.assembly;

import io.millrace.internal.order.RecordRandom;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Step;
import io.millrace.internal.plan.StepResolver;
import io.millrace.schema.Column;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the tensors of a step. For one thread; several can each write a slice of tensors that one has measured.
 *
 * <p>A shuffled gather waits on memory. So records go a tile at a time: all of a tile's cache misses are taken together,
 * and then every field is written from the cache.
 */
public final class Assembler {
    private static final int TILE_BYTES = 16 << 10;
    private static final int MIN_TILE_RECORDS = 16;
    private static final int MAX_TILE_RECORDS = 256;
    private static final long[] NO_DRAWS = {};

    private final Inputs inputs;
    private final Layout[] layouts;
    private final ImageWriter[][] images;
    private final PartWriter[] firstParts;
    private final StepResolver resolver;
    private final RecordRandom random = new RecordRandom();
    private final boolean[] excerpted;
    private final long seed;
    private boolean located;

    public Assembler(Plan plan, List<FieldSpec> fields, @Nullable Separator separator) {
        Alignment.check(fields);
        seed = plan.seed();
        excerpted = new boolean[fields.size()];
        firstParts = new PartWriter[fields.size()];
        inputs = new Inputs(plan.source(), fields, plan.batching().maxLength());
        resolver = new StepResolver(plan);
        LayoutChooser chooser =
                new LayoutChooser(plan.source().name(), inputs, plan.batching(), separator, plan.seed());
        layouts = new Layout[fields.size()];
        images = new ImageWriter[fields.size()][];
        for (int field = 0; field < layouts.length; field++) {
            List<PartWriter> parts = chooser.writers(fields.get(field));
            layouts[field] = chooser.of(fields.get(field), parts);
            firstParts[field] = parts.get(0);
            excerpted[field] = parts.stream().anyMatch(part -> part.context.steps().excerpt != null);
            images[field] = parts.stream().filter(ImageWriter.class::isInstance).toArray(ImageWriter[]::new);
        }
    }

    /**
     * Shapes and describes a tensor for each field. Their memory is to be reserved next.
     *
     * @param alone whether {@link #writeMeasured} is likely to follow, which then need not locate the records again
     */
    public void measure(Step step, TensorData[] tensors, boolean alone) throws IOException {
        located = alone;
        for (int field = 0; field < layouts.length; field++) {
            if (excerpted[field]) {
                draw(step, tensors[field]);
            }
        }
        if (alone) {
            locate(step, tensors, 0, step.count());
        } else {
            inputs.locateSizes(step);
        }
        for (int field = 0; field < layouts.length; field++) {
            layouts[field].measure(step, tensors[field]);
            if (images[field].length > 0) {
                long[] keys = tensors[field].crops().reserve(step.count());
                for (int entry = 0; entry < step.count(); entry++) {
                    keys[entry] = resolver.randomKey(step, entry);
                }
            }
        }
    }

    /** Describes what one of its fields holds for a record, or for a packed row. */
    public Column describe(int index, FieldSpec field) {
        int[] shape = layouts[index].shape();
        return layouts[index] instanceof CsrLayout
                ? Column.sparse(field.name(), field.type(), shape[1])
                : Column.of(field.name(), field.type(), shape);
    }

    public boolean isPacked(int field) {
        return layouts[field] instanceof PackedLayout;
    }

    /** Writes all entries of the step that it has just measured. */
    public void writeMeasured(Step step, TensorData[] tensors) throws IOException {
        if (!located) {
            locate(step, tensors, 0, step.count());
        }
        writeLocated(step, tensors, 0, step.count());
    }

    /** Writes entries {@code from} to {@code to} (exclusive). */
    public void write(Step step, TensorData[] tensors, int from, int to) throws IOException {
        locate(step, tensors, from, to);
        writeLocated(step, tensors, from, to);
    }

    long padBits(int field) {
        return firstParts[field].padBits();
    }

    /** All fields with excerpts have the same draws. */
    private void locate(Step step, TensorData[] tensors, int from, int to) throws IOException {
        long[] draws = NO_DRAWS;
        for (int field = 0; field < layouts.length; field++) {
            draws = excerpted[field] ? tensors[field].draws : draws;
        }
        inputs.locate(step, draws, from, to);
    }

    private void draw(Step step, TensorData tensor) {
        tensor.reserveDraws(step.count());
        for (int entry = 0; entry < step.count(); entry++) {
            tensor.draws[entry] = Excerpt.draw(random, seed, step.epoch(), resolver.randomKey(step, entry));
        }
    }

    private void writeLocated(Step step, TensorData[] tensors, int from, int to) throws IOException {
        for (int field = 0; field < layouts.length; field++) {
            layouts[field].place(step, tensors[field], from, to);
            for (ImageWriter writer : images[field]) {
                writer.describeIn(tensors[field].crops());
            }
        }
        long fitting = TILE_BYTES / (inputs.touchedBytes(from, to) + 1);
        int tile = (int) Math.max(MIN_TILE_RECORDS, Math.min(MAX_TILE_RECORDS, fitting));
        for (int first = from; first < to; first += tile) {
            int end = Math.min(to, first + tile);
            inputs.touch(first, end);
            for (int field = 0; field < layouts.length; field++) {
                layouts[field].write(first, end, tensors[field].destination(), step);
            }
        }
        inputs.confirm();
    }
}
