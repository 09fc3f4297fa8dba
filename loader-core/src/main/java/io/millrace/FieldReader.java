package io.millrace;

import io.millrace.internal.assembly.Assembler;
import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.assembly.TensorData;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.memory.Faults;
import io.millrace.internal.plan.Step;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Makes one field of chosen records straight in the caller's own array or buffer, in one pass. Transforms do not run,
 * and a sparse field gives only its values. Each method returns the number of elements written. For one thread.
 *
 * @see Loader#reader(String)
 */
public final class FieldReader {
    private final Pipeline pipeline;
    private final Faults.Task<Step> assembly;
    private final TensorData[] tensor;
    private final Step step = new Step();
    private final Destination destination = new Destination();

    FieldReader(Pipeline pipeline, FieldSpec field) {
        this.pipeline = pipeline;
        Assembler assembler = pipeline.newAssembler(List.of(field));
        tensor = new TensorData[] {new TensorData(field)};
        tensor[0].lend(destination);
        assembly = records -> assembler.assemble(records, tensor);
    }

    public int read(long[] ids, float[] target) throws IOException {
        return read(ids, ElementType.FLOAT32, target);
    }

    public int read(long[] ids, double[] target) throws IOException {
        return read(ids, ElementType.FLOAT64, target);
    }

    public int read(long[] ids, int[] target) throws IOException {
        return read(ids, ElementType.INT32, target);
    }

    public int read(long[] ids, long[] target) throws IOException {
        return read(ids, ElementType.INT64, target);
    }

    /** Writes native-order elements from the buffer's position on, and leaves the position as it is. */
    public int read(long[] ids, ByteBuffer target) throws IOException {
        destination.wrap(target);
        return read(ids);
    }

    private int read(long[] ids, ElementType type, Object array) throws IOException {
        if (type != tensor[0].type()) {
            throw new IllegalArgumentException(
                    "field \"" + tensor[0].name() + "\" is " + tensor[0].type() + ", but the array holds " + type);
        }
        destination.wrapArray(array);
        return read(ids);
    }

    private int read(long[] ids) throws IOException {
        pipeline.setIds(step, ids);
        try {
            Faults.guard(pipeline.name(), assembly, step);
        } finally {
            Reference.reachabilityFence(this); // It holds the mappings and the target, which are reached by address.
        }
        return tensor[0].elements();
    }
}
