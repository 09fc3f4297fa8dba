package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import java.util.List;

/** Arranges one field's parts in a tensor. For one thread. */
interface Layout {
    /** Returns the shape of a record's elements, or of a packed row, in which any axis may vary. */
    int[] shape();
    /** Shapes and describes the tensor of a step, from the sizes of all its entries. */
    void measure(Step step, TensorData tensor) throws DataException;

    /** Works out where located entries {@code from} to {@code to} (exclusive) go in a tensor that has been measured. */
    default void place(Step step, TensorData tensor, int from, int to) throws DataException {}

    /** Writes some of the entries that were placed. */
    void write(int from, int to, Destination out, Step step) throws DataException;

    /** Returns where each part's axes start in the description of an entry, followed by their total. */
    static int[] axisStarts(List<PartWriter> parts) {
        int[] starts = new int[parts.size() + 1];
        for (int part = 0; part < parts.size(); part++) {
            starts[part + 1] = starts[part] + parts.get(part).rank();
        }
        return starts;
    }

    /** Returns the product of some sizes, which cannot wrap around. */
    static double product(int[] sizes, int from) {
        double product = 1;
        for (int i = from; i < sizes.length; i++) {
            product *= sizes[i];
        }
        return product;
    }
}
