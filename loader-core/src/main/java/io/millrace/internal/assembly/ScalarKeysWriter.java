package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.plan.Step;
import io.millrace.internal.scan.Keys;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/** Does the work of several {@link KeyWriter}s of scalar columns, of one type and in the same rows, a tile at a time. */
final class ScalarKeysWriter extends PartWriter {
    private static final long INFINITY_BITS = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

    private final KeyWriter[] parts;
    private final ElementType stored;
    private final Arithmetic none = Arithmetic.none();
    private final Converter reader;
    private final Converter numbers;
    private final int[] shifts;
    private final int[] targets;
    private final boolean adjacent;
    private final boolean flagsNaNs;
    private final int[] tile = new int[Converter.TILE];
    private final IntBuffer toConvert;

    /** Takes the element of a record's row in the tensor that each part goes to. There are at most a tile's worth. */
    ScalarKeysWriter(List<KeyWriter> parts, int[] targets) {
        super(parts.get(0).context, new int[0], new int[] {parts.size()});
        this.parts = parts.toArray(KeyWriter[]::new);
        this.targets = targets;
        stored = input.column().type();
        ElementType wide = stored == ElementType.UINT64 ? stored : ElementType.INT64;
        reader = new Converter(stored, stored.isFloat() ? ElementType.FLOAT64 : wide, none);
        numbers = new Converter(ElementType.INT32, type, none);
        toConvert = ByteBuffer.wrap(numbers.input().byteArray())
                .order(ByteOrder.nativeOrder())
                .asIntBuffer();
        shifts = parts.stream().mapToInt(part -> part.input.shift()).toArray();
        adjacent = IntStream.range(0, shifts.length).allMatch(i -> shifts[i] == shifts[0] + i * stored.bytes());
        flagsNaNs = stored.isFloat() && parts.stream().allMatch(part -> part.numbering.equals(Numbering.MISSING));
    }

    /** Tells whether it can do a part's work. The tensor's type must hold every number that the part may give. */
    static boolean serves(PartWriter part) {
        Column column = part.input.column();
        if (!(part instanceof KeyWriter keys) || !column.type().isNumeric() || column.fixedElements() != 1) {
            return false;
        }
        UnsafeBuffer trial = new UnsafeBuffer(new byte[Long.BYTES]);
        int last = keys.numbering.size() - 1;
        return part.cellAxis.length == 0
                && Elements.putLong(part.type, trial, 0, last)
                && Elements.putLong(part.type, trial, 0, Math.max(0, last - 1));
    }

    @Override
    void write(CellRuns runs, int from, int to, Destination out, Step step) throws DataException {
        int width = shifts.length;
        for (int first = from; first < to; first += Converter.TILE / width) {
            int rows = Math.min(to - first, Converter.TILE / width);
            if (adjacent) {
                input.gather(first, first + rows, width * stored.bytes(), reader.input(), 0, width * stored.bytes());
            } else {
                input.spans().pick(first, first + rows, shifts, stored.bytes(), reader.input());
            }
            reader.convert(rows * width, none, 0);
            if (flagsNaNs) {
                flagNaNs(rows * width);
            } else {
                number(first, rows, step);
            }
            toConvert.put(0, tile, 0, rows * width);
            numbers.convert(rows * width, none, 0);
            if (runs.stride() == width) {
                numbers.store(0, rows * width, out, runs.target(first));
            } else {
                numbers.storeApart(rows, out, runs.target(first), runs.stride(), targets);
            }
        }
    }

    /** It has no branch, since missing values come at random: only a NaN's bits lie past infinity's. */
    private void flagNaNs(int count) {
        double[] floats = reader.doubles();
        for (int at = 0; at < count; at++) {
            long magnitude = Double.doubleToRawLongBits(floats[at]) & Long.MAX_VALUE;
            tile[at] = (int) ((INFINITY_BITS - magnitude) >>> 63);
        }
    }

    private void number(int first, int rows, Step step) throws DataException {
        for (int column = 0; column < parts.length; column++) {
            boolean allSeen = numberColumn(column, rows * parts.length);
            for (int entry = first; !allSeen && entry < first + rows; entry++) {
                parts[column].index(entry, 0, step); // It throws for the record at fault.
            }
        }
    }

    /** Numbers one column of the tile, and tells whether each of its values has a number. */
    private boolean numberColumn(int column, int count) {
        Numbering numbering = parts[column].numbering;
        int width = shifts.length;
        double[] floats = reader.doubles();
        long[] integers = reader.longs();
        boolean ofFloats = stored.isFloat();
        long reserved = !ofFloats && parts[column].hasMissing ? stored.reserved() : Keys.MISSING;
        int all = 0;
        for (int at = column; at < count; at += width) {
            long key = ofFloats ? Keys.of(floats[at]) : integers[at];
            int number = numbering.ofKey(key == reserved ? Keys.MISSING : key);
            tile[at] = number;
            all |= number;
        }
        return all >= 0;
    }
}
