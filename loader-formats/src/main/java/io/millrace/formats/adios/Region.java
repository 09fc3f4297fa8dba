package io.millrace.formats.adios;

import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.source.Fingerprint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A box of one step of a variable, with the blocks that reach into it. It is one record, or a run of rows that all
 * cross the same blocks. For many threads.
 */
final class Region {
    private static final RunVisitor<BitSet> MARK = (block, from, to, length, cells) -> cells.set(to, to + length);
    private static final RunVisitor<ByteBuffer> COPY = (block, from, to, length, target) ->
            block.payload.copy(from, target.limit(to + length).position(to));

    private final BpVariable variable;
    private final int step;
    private final BpBlock[] blocks;
    private final long[] start;
    // The extents of one record: for rows, 1 on the first axis.
    private final long[] extent;
    private final long records;
    private final boolean rows;
    private volatile boolean complete;

    /** Takes a stretch that is contiguous in both block and record. It captures nothing, so no read allocates. */
    private interface RunVisitor<T> {
        void visit(BpBlock block, long from, int to, int length, T argument) throws IOException;
    }

    private Region(BpVariable variable, int step, List<BpBlock> candidates, long[] start, long[] count, boolean rows) {
        this.variable = variable;
        this.step = step;
        this.start = start;
        this.rows = rows;
        records = rows ? count[0] : 1;
        extent = count.clone();
        if (rows) {
            extent[0] = 1;
        }
        List<BpBlock> reaching = new ArrayList<>();
        for (BpBlock block : candidates) {
            long shared = sharedElements(block);
            if (shared > 0) {
                if (shared == elements()) {
                    reaching.clear(); // It hides all earlier ones.
                }
                reaching.add(block);
            }
        }
        blocks = reaching.toArray(BpBlock[]::new);
    }

    /** Returns the region that is one record. */
    static Region ofValue(BpVariable variable, int step, List<BpBlock> blocks, long[] start, long[] count) {
        return new Region(variable, step, blocks, start, count, false);
    }

    /** Returns the region with a record per row. Each block must span all of its rows. */
    static Region ofRows(BpVariable variable, int step, List<BpBlock> blocks, long[] start, long[] count) {
        return new Region(variable, step, blocks, start, count, true);
    }

    long records() {
        return records;
    }

    List<BpBlock> blocks() {
        return List.of(blocks);
    }

    /** Returns the number of axes that a record has in the variable. */
    int rank() {
        return rows ? extent.length - 1 : extent.length;
    }

    /** Returns the size of one of a record's axes, given that there is no {@link #misfit}. */
    int size(int axis) {
        return (int) extent[rows ? axis + 1 : axis];
    }

    /** Returns the bytes of a record. */
    long recordBytes() {
        BpType type = variable.type();
        return type == BpType.STRING ? blocks[0].payload.rawBytes() : elements() * type.shownBytes();
    }

    /** Tells whether its blocks hold too few cells to cover it. */
    boolean hasGap() {
        long shared = 0;
        for (BpBlock block : blocks) {
            shared = Math.min(shared + sharedElements(block), Dimensions.MAX_ELEMENTS);
        }
        return records > 0 && shared < elements();
    }

    /** Adds what tells it from other regions of its variable. */
    void addPlaceTo(Fingerprint hash) {
        hash.add(step).add(blocks.length == 0 ? 0 : blocks[0].payload.position());
        Arrays.stream(start).forEach(hash::add);
    }

    /** Says why its records cannot be given, as far as the index shows that. */
    Optional<String> misfit() {
        for (BpBlock block : blocks) {
            Optional<String> refusal = block.payload.refusal();
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        if (hasGap()) {
            return Optional.of(uncovered());
        }
        long span = Dimensions.product(
                Arrays.stream(extent).map(size -> Math.max(size, 1)).toArray());
        if (span * variable.type().shownBytes() > Limits.RECORD_BYTES) {
            return Optional.of("needs more than the limit of 1 GiB for a record in step " + step
                    + "; read it by rows, or a box of it");
        }
        return Optional.empty();
    }

    /** Returns the payload in which each record lies whole and ready for use, or null if they must be gathered. */
    @Nullable
    Payload inPlace() {
        if (blocks.length != 1 || !blocks[0].payload.isInPlace()) {
            return null;
        }
        for (int axis = flatAxis(blocks[0]) - 1; axis >= 0; axis--) {
            if (extent[axis] != 1) {
                return null;
            }
        }
        return blocks[0].payload;
    }

    /** Returns the byte at which a record that is {@link #inPlace} starts in its payload. */
    long offsetInPlace(long record) {
        BpBlock block = blocks[0];
        long element = 0;
        for (int axis = 0; axis < extent.length; axis++) {
            element = element * block.count[axis] + first(axis, record) - block.start[axis];
        }
        return element * variable.type().shownBytes();
    }

    /** Checks, once, that the blocks give what they claim and leave no cell out. Call it before {@link #gather}. */
    void checkComplete() throws IOException {
        if (complete) {
            return;
        }
        for (BpBlock block : blocks) {
            block.payload.checkDecodes();
        }
        if (blocks.length > 1) { // Overlaps could make up for a gap in the count that hasGap() takes.
            BitSet cells = new BitSet();
            for (BpBlock block : blocks) {
                visit(block, 0, 1, 0, MARK, cells);
            }
            if (cells.nextClearBit(0) < elements()) {
                throw new DataException(variable + " " + uncovered());
            }
        }
        complete = true;
    }

    /** Fills what remains of a little-endian buffer with a record. */
    void gather(long record, ByteBuffer target) throws IOException {
        BpType type = variable.type();
        int base = target.position();
        int end = target.limit();
        for (BpBlock block : blocks) {
            visit(block, record, type == BpType.STRING ? end - base : type.shownBytes(), base, COPY, target);
        }
        if (blocks.length > 0 && blocks[0].payload.needsSwap()) {
            swap(target.limit(end), base, type.elementType().bytes());
        }
    }

    /** Brings in the slabs of its blocks that hold records {@code from} to {@code to} (exclusive). */
    void readAhead(long from, long to) throws IOException {
        for (BpBlock block : blocks) {
            if (extent.length > 0) {
                long rowBytes = block.payload.rawBytes() / block.count[0];
                long low = low(block, 0, from);
                block.payload.readAhead((low - block.start[0]) * rowBytes, (high(block, 0, to - 1) - low) * rowBytes);
            }
        }
    }

    private String uncovered() {
        long[] count = extent.clone();
        count[0] *= records;
        return "has cells that no writer wrote, in the box " + Box.of(start, count) + " of step " + step
                + "; read its blocks, or a box that they cover";
    }

    private long elements() {
        return Dimensions.product(extent);
    }

    private long sharedElements(BpBlock block) {
        long[] shared = new long[extent.length];
        Arrays.setAll(shared, axis -> Math.max(0, high(block, axis, 0) - low(block, axis, 0)));
        return Dimensions.product(shared);
    }

    private long first(int axis, long record) {
        return axis == 0 ? start[0] + record : start[axis];
    }

    private long low(BpBlock block, int axis, long record) {
        return Math.max(first(axis, record), block.start[axis]);
    }

    private long high(BpBlock block, int axis, long record) {
        return Math.min(first(axis, record) + extent[axis], block.start[axis] + block.count[axis]);
    }

    /** Returns the axis after which block and region agree, so that what they share is contiguous from there on. */
    private int flatAxis(BpBlock block) {
        int axis = extent.length - 1;
        while (axis > 0 && block.start[axis] == start[axis] && block.count[axis] == extent[axis]) {
            axis--;
        }
        return axis;
    }

    /**
     * Visits the runs that a block and a record share.
     *
     * @param unit what an element adds to offsets and lengths: its bytes, or 1 to count elements
     * @param base the offset at which the record starts
     */
    private <T> void visit(BpBlock block, long record, int unit, int base, RunVisitor<T> visitor, T argument)
            throws IOException {
        int flat = flatAxis(block);
        long inner = unit;
        for (int axis = flat + 1; axis < extent.length; axis++) {
            inner *= extent[axis];
        }
        long length = flat < 0 ? inner : inner * (high(block, flat, record) - low(block, flat, record));
        long runs = 1;
        for (int axis = 0; axis < flat; axis++) {
            runs *= high(block, axis, record) - low(block, axis, record);
        }
        for (long run = 0; run < runs; run++) {
            long from = 0;
            long to = 0;
            long blockStride = inner;
            long recordStride = inner;
            long rest = run;
            for (int axis = flat; axis >= 0; axis--) {
                long cell = low(block, axis, record);
                if (axis < flat) {
                    long shared = high(block, axis, record) - cell;
                    cell += rest % shared;
                    rest /= shared;
                }
                from += (cell - block.start[axis]) * blockStride;
                to += (cell - first(axis, record)) * recordStride;
                blockStride *= block.count[axis];
                recordStride *= extent[axis];
            }
            visitor.visit(block, from, base + (int) to, (int) length, argument);
        }
    }

    private static void swap(ByteBuffer bytes, int from, int width) {
        for (int at = from; at < bytes.limit(); at += width) {
            switch (width) {
                case Short.BYTES -> bytes.putShort(at, Short.reverseBytes(bytes.getShort(at)));
                case Integer.BYTES -> bytes.putInt(at, Integer.reverseBytes(bytes.getInt(at)));
                default -> bytes.putLong(at, Long.reverseBytes(bytes.getLong(at)));
            }
        }
    }
}
