package io.millrace.internal.assembly;

import io.millrace.internal.io.Faults;
import io.millrace.internal.kernel.Destination;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One field of one batch: its elements, its shape, and where each record's parts lie. Reusable. */
public final class TensorData {
    private static final int MAX_RANK = Limits.RANK + 2;

    private final FieldSpec field;
    private final int parts;
    private final Memory values = new Memory();
    private final Memory indices = new Memory();
    private final Memory sampleOffsets = new Memory();
    private final Crops crops;
    private @Nullable Destination lent;

    final int[] shape = new int[MAX_RANK];
    int rank;
    int elements;
    boolean sparse;
    int entries;
    // For each entry and part: its first element, its elements, and its axes. A field of a fixed shape describes only
    // its first entry, and the others follow every `evenStride` elements.
    int evenStride = -1;
    int[] starts = {};
    int[] counts = {};
    int[] axes = {};
    int[] firstAxisOfPart = {};
    // For the threads that write slices: the box that each part is padded to, or each entry's first sparse sample.
    int[][] frames = {};
    int[] firstSamples = {};
    // For a field with an excerpt: each entry's random number, and the sample at which its first part starts.
    long[] draws = {};
    private int[] excerptStarts = {};

    public TensorData(FieldSpec field) {
        this.field = field;
        parts = field.parts().size();
        crops = new Crops(parts);
    }

    /** Sends the elements to the caller's memory instead of its own. */
    public void lend(Destination destination) {
        lent = destination;
    }

    public String name() {
        return field.name();
    }

    public ElementType type() {
        return field.type();
    }

    public int rank() {
        return rank;
    }

    public int size(int axis) {
        return shape[Objects.checkIndex(axis, rank)];
    }

    public int elements() {
        return elements;
    }

    public int parts() {
        return parts;
    }

    public boolean isSparse() {
        return sparse;
    }

    public boolean isVariable() {
        return evenStride < 0;
    }

    public Memory values() {
        return values;
    }

    public Memory indices() {
        return indices;
    }

    public Memory sampleOffsets() {
        return sampleOffsets;
    }

    public Crops crops() {
        return crops;
    }

    /** Tells whether a part has steps on images, and so has {@link #crops}. */
    public boolean hasCrops(int part) {
        return !field.parts().get(part).steps().imageSteps.isEmpty();
    }

    public long bytes() {
        return (long) elements * type().bytes() + (sparse ? (elements + shape[0] + 1L) * Integer.BYTES : 0);
    }

    public int start(int entry, int part) {
        return starts[row(entry) * parts + Objects.checkIndex(part, parts)] + (isVariable() ? 0 : entry * evenStride);
    }

    public int count(int entry, int part) {
        return counts[row(entry) * parts + Objects.checkIndex(part, parts)];
    }

    public int[] shape(int entry, int part) {
        int first = row(entry) * firstAxisOfPart[parts];
        return Arrays.copyOfRange(
                axes, first + firstAxisOfPart[Objects.checkIndex(part, parts)], first + firstAxisOfPart[part + 1]);
    }

    public int excerptStart(int entry) {
        Objects.checkIndex(entry, entries);
        return excerptStarts.length == 0 ? 0 : excerptStarts[entry];
    }

    /** Makes room for the {@link #draws} of some entries. */
    void reserveDraws(int count) {
        if (draws.length < count) {
            draws = new long[count + count / 4];
            excerptStarts = new int[draws.length];
        }
    }

    /** Notes where the excerpts of the first part start, once the entries are described. */
    void noteExcerpts(PlacedPart first) {
        for (int entry = 0; first.hasExcerpt() && entry < entries; entry++) {
            excerptStarts[entry] = first.start(entry, this);
        }
    }

    /** Makes room to describe each of some entries. */
    void describeEach(int count, int[] axisStarts) {
        entries = count;
        firstAxisOfPart = axisStarts;
        if (starts.length < (long) count * parts) {
            int capacity = count + count / 4;
            starts = new int[Math.multiplyExact(capacity, parts)];
            counts = new int[starts.length];
            axes = new int[Math.multiplyExact(capacity, axisStarts[parts])];
        }
    }

    /** Refuses a number of elements that no tensor can hold, before anything is allocated for them. */
    int checked(double count) throws DataException {
        if (count * type().bytes() > Limits.TENSOR_BYTES) {
            Faults.raise(); // The sizes may come from a file that was cut, whose late error must not land in the
            // formatter.
            throw new DataException(String.format(
                    "field \"%s\" needs %.0f %s elements or more for one batch, past the limit of 2 GiB for a tensor;"
                            + " use smaller batches, or keep sparse data sparse",
                    name(), count, type()));
        }
        return (int) count;
    }

    /** Makes room for the elements that have been measured. */
    public void reserve() {
        if (lent == null) {
            values.reserve(elements * type().bytes(), isVariable());
        } else if (lent.capacity(type()) < elements) {
            throw field.refusal("has " + elements + " elements, but the target has room for " + lent.capacity(type()));
        }
        if (sparse) {
            indices.reserve(elements * Integer.BYTES, true);
            sampleOffsets.reserve((shape[0] + 1) * Integer.BYTES, true);
        }
    }

    /** Gives back what memory it has in blocks above a size. */
    public void trim(long maxBytes) {
        values.trim(maxBytes);
        indices.trim(maxBytes);
        sampleOffsets.trim(maxBytes);
    }

    Destination destination() {
        return lent == null ? values.destination() : lent;
    }

    private int row(int entry) {
        Objects.checkIndex(entry, entries);
        return isVariable() ? entry : 0;
    }
}
