package io.millrace.internal.assembly;

import io.millrace.internal.plan.Step;
import java.io.IOException;
import org.agrona.concurrent.UnsafeBuffer;

/** Counts the labels of a field that are not ignored, by making the field anew. For one thread. */
public final class TrainedCounter {
    private final Assembler assembler;
    private final TensorData[] tensor;
    private final long ignoredBits;

    /** Takes an assembler of that field alone. */
    public TrainedCounter(Assembler assembler, FieldSpec field) {
        if (!field.hasCountableTokens()) {
            throw field.refusal("has no count of trained tokens; name a field of nextTokens, without a random excerpt");
        }
        this.assembler = assembler;
        tensor = new TensorData[] {new TensorData(field)};
        ignoredBits = assembler.padBits(0);
    }

    public long count(Step step) throws IOException {
        assembler.measure(step, tensor, true);
        tensor[0].reserve();
        assembler.writeMeasured(step, tensor);
        UnsafeBuffer labels = tensor[0].destination().bytes();
        int bytes = tensor[0].type().bytes();
        int count = 0;
        for (int index = 0; index < tensor[0].elements(); index++) {
            count += bitsAt(labels, index, bytes) == ignoredBits ? 0 : 1;
        }
        return count;
    }

    private static long bitsAt(UnsafeBuffer elements, int index, int bytes) {
        return switch (bytes) {
            case Long.BYTES -> elements.getLong(index * Long.BYTES);
            case Integer.BYTES -> Integer.toUnsignedLong(elements.getInt(index * Integer.BYTES));
            case Short.BYTES -> Short.toUnsignedLong(elements.getShort(index * Short.BYTES));
            default -> Byte.toUnsignedLong(elements.getByte(index));
        };
    }
}
