package io.millrace.internal.engine;

import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.assembly.TensorData;
import io.millrace.internal.cursor.BatchRecords;
import io.millrace.internal.cursor.Records;
import io.millrace.internal.plan.Step;
import java.util.concurrent.atomic.AtomicInteger;

/** The pooled memory behind one batch after another. It is reused once every hold on it has ended. */
public final class Slot {
    private final Engine engine;
    private final Step step = new Step();
    private final TensorData[] tensors;
    private final BatchRecords records;
    private final AtomicInteger holds = new AtomicInteger();
    private long tensorBytes;

    Slot(Engine engine) {
        this.engine = engine;
        tensors = engine.settings().fields().stream().map(TensorData::new).toArray(TensorData[]::new);
        records = new BatchRecords(engine.settings().plan().source(), step);
        if (engine.settings().fields().stream().anyMatch(FieldSpec::hasCountableTokens)) {
            step.keepWhole();
        }
    }

    public Engine engine() {
        return engine;
    }

    public Step step() {
        return step;
    }

    /** Returns a tensor for each field, in an array that is not to be changed. */
    public TensorData[] tensors() {
        return tensors;
    }

    public Records records() {
        return records;
    }

    public long tensorBytes() {
        return tensorBytes;
    }

    public void hold() {
        holds.incrementAndGet();
    }

    /** Ends a hold that is not a run's. */
    public void release() {
        if (endHold()) {
            engine.recycle(this);
        }
    }

    /** Tells whether that was the last hold. */
    boolean endHold() {
        return holds.decrementAndGet() == 0;
    }

    /** Follows the measuring of a new step's tensors. Returns the bytes that the batch will take. */
    long measured() {
        records.clear();
        tensorBytes = 0;
        for (TensorData tensor : tensors) {
            tensorBytes += tensor.bytes();
        }
        return tensorBytes + (long) step.count() * Long.BYTES;
    }

    /** Makes room for the measured tensors, and takes the first hold. */
    void reserve() {
        holds.lazySet(1);
        for (TensorData tensor : tensors) {
            tensor.reserve();
        }
    }

    /** Gives buffers above a size back to the pool. */
    void trim(long maxBytes) {
        for (TensorData tensor : tensors) {
            tensor.trim(maxBytes);
        }
    }
}
