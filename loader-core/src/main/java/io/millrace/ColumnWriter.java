package io.millrace;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.kernel.Staging;
import io.millrace.internal.mill.ImageInput;
import io.millrace.internal.mill.MillWriter;
import io.millrace.internal.mill.Refusals;
import io.millrace.internal.mill.StoredColumn;
import io.millrace.schema.Agreement;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.source.Composites;
import io.millrace.source.Conversion;
import io.millrace.source.Spans;
import io.millrace.source.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Sets one column of the record that a {@link DatasetWriter} is on. Arrays are row-major, and are copied at once.
 *
 * <p>A shape is needed only if the column has more than one variable axis. A float column rounds a {@code float} or
 * {@code double} to its precision. Any other value that the column cannot hold exactly is an
 * {@link IllegalArgumentException}, which leaves the column unset and the writer usable.
 */
public final class ColumnWriter {
    private static final int[] NO_SHAPE = {};

    private final Column column;
    private final ElementType type;
    private final int index;
    private final DatasetWriter writer;
    private final MillWriter file;
    private final ValueLayout layout;
    private final int[] sizes;
    private final int fixedElements;
    private final boolean scalar;
    private final UnsafeBuffer borrowed = new UnsafeBuffer(new byte[0]);
    private Staging staging = Staging.of(0);
    private boolean set;
    private int missingIntegers;
    // The column, with the classes and unit of the values that were put in it.
    private Column meaning;
    private @Nullable Column accepted;
    private @Nullable StoredColumn stored;

    ColumnWriter(Column column, int index, DatasetWriter writer, MillWriter file) {
        this.column = column;
        this.index = index;
        this.writer = writer;
        this.file = file;
        meaning = column;
        type = column.type();
        layout = new ValueLayout(column);
        sizes = new int[layout.sizeCount()];
        fixedElements = column.fixedElements();
        scalar = column.isFixed() && !column.isEncoded() && fixedElements == 1;
    }

    public Column column() {
        return column;
    }

    public void put(long value) {
        if (!Elements.putLong(type, scalarRoom(), 0, value)) {
            throw misfit(value);
        }
        set = true;
    }

    public void put(double value) {
        if (!Elements.putDouble(type, scalarRoom(), 0, value)) {
            throw misfit(value);
        }
        set = true;
    }

    public void put(boolean value) {
        put(value ? 1 : 0);
    }

    public void put(String text) {
        put(List.of(text));
    }

    /** Sets the elements of a text column. */
    public void put(List<String> texts, int... shape) {
        writer.claim();
        require(type == ElementType.TEXT, "text");
        putStrings(texts.stream().map(this::encode).toList(), shape);
    }

    /** Sets the elements of a bytes column, or those of a text column as UTF-8. */
    public void putBytes(List<byte[]> strings, int... shape) {
        writer.claim();
        require(!type.isNumeric(), "strings");
        if (type == ElementType.TEXT) {
            strings.forEach(string -> check(Refusals.ofUtf8(ByteBuffer.wrap(string), 0, string.length)));
        }
        putStrings(strings, shape);
    }

    private byte[] encode(String text) {
        check(Refusals.ofText(text));
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private void putStrings(List<byte[]> strings, int[] shape) {
        setSizes(strings.size(), shape);
        long total = 0;
        for (byte[] string : strings) {
            total += string.length;
        }
        sizes[sizes.length - 1] = (int) Math.min(total, Integer.MAX_VALUE);
        MutableDirectBuffer room = room();
        int end = 0;
        int ends = (int) total;
        for (int left = strings.size(); left > 0; left--) {
            byte[] string = strings.get(strings.size() - left);
            room.putBytes(end, string);
            end += string.length;
            if (left > 1) {
                room.putInt(ends, end);
                ends += Integer.BYTES;
            }
        }
        set = true;
    }

    /** Sets numbers, which a uint8 column reads as unsigned; or the one element of a bytes or text column. */
    public void put(byte[] values, int... shape) {
        writer.claim();
        if (type.isNumeric()) {
            borrowed.wrap(values);
            putNumbers(type == ElementType.UINT8 ? type : ElementType.INT8, borrowed, values.length, shape);
        } else {
            putBytes(List.of(values), shape);
        }
    }

    public void put(short[] values, int... shape) {
        stage(values.length, Short.BYTES).shorts().put(0, values);
        putNumbers(ElementType.INT16, staging.bytes(), values.length, shape);
    }

    public void put(int[] values, int... shape) {
        stage(values.length, Integer.BYTES).ints().put(0, values);
        putNumbers(ElementType.INT32, staging.bytes(), values.length, shape);
    }

    public void put(long[] values, int... shape) {
        stage(values.length, Long.BYTES).longs().put(0, values);
        putNumbers(ElementType.INT64, staging.bytes(), values.length, shape);
    }

    public void put(float[] values, int... shape) {
        stage(values.length, Float.BYTES).floats().put(0, values);
        putNumbers(ElementType.FLOAT32, staging.bytes(), values.length, shape);
    }

    public void put(double[] values, int... shape) {
        stage(values.length, Double.BYTES).doubles().put(0, values);
        putNumbers(ElementType.FLOAT64, staging.bytes(), values.length, shape);
    }

    /** Sets numbers of any type from the remaining, little-endian bytes of a buffer, whose position stays as it is. */
    public void put(ElementType given, ByteBuffer values, int... shape) {
        writer.claim();
        if (!given.isNumeric() || values.remaining() % given.bytes() != 0) {
            throw refusal("was given " + values.remaining() + " bytes, which are no whole " + given + " numbers");
        }
        borrowed.wrap(values, values.position(), values.remaining());
        putNumbers(given, borrowed, values.remaining() / given.bytes(), shape);
    }

    /**
     * Sets an {@linkplain Column#encoded encoded} column to an image file, such as a JPEG, which is stored as it is. Only
     * its header is checked. Pixels that are put in such a column are stored as PNG.
     */
    public void putEncoded(byte[] file) {
        writer.claim();
        check(column.isEncoded() ? null : ImageInput.NOT_ENCODED);
        putImage(ColumnValues.ofEncoded(List.of(ByteBuffer.wrap(file))));
    }

    /**
     * Sets a sparse value.
     *
     * @param counts how many entries each sample has
     * @param indices each entry's place within its sample, sample after sample
     * @param values each entry's value
     */
    public void putSparse(int[] counts, int[] indices, double[] values) {
        writer.claim();
        require(column.isSparse(), "sparse values");
        if (indices.length != values.length) {
            throw refusal("was given " + indices.length + " indices but " + values.length + " values");
        }
        sizes[0] = counts.length;
        sizes[1] = values.length;
        MutableDirectBuffer room = room();
        stage(values.length, Double.BYTES).doubles().put(0, values);
        convert(ElementType.FLOAT64, staging.bytes(), values.length, room);
        stage(indices.length + counts.length, Integer.BYTES)
                .ints()
                .put(0, indices)
                .put(indices.length, counts);
        int tailBytes = (indices.length + counts.length) * Integer.BYTES;
        room.putBytes(values.length * type.bytes(), staging.bytes(), 0, tailBytes);
        checkInside(room, values.length);
    }

    /**
     * Sets a value from another dataset, converting its numbers. Missing values stay missing. Its classes and unit, if
     * it has any, must be this column's; a column without them takes values of one meaning only.
     */
    public void put(Value value) {
        writer.claim();
        Column other = value.column();
        if (!other.equals(accepted)) {
            Column widened = meaning.withMeaningOf(other);
            Optional<Agreement.Difference> difference = Agreement.refusal(widened, other);
            if (difference.isPresent()) {
                throw refusal("cannot take the value: " + difference.get() + "; put the number that it should have");
            }
            meaning = widened;
            accepted = other;
        }
        Spans spans = column.isEncoded() ? value.spans().asStored() : value.spans();
        int entry = value.entry();
        if (stored == null || stored.spans() != spans) {
            stored = new StoredColumn(column, index, spans, value.marksMissing());
        }
        try {
            stored.check(entry, entry + 1, writer.size());
            if (column.isEncoded()) {
                ImageInput.of(column, stored, entry, entry + 1, writer.size()).putIn(file.record());
            } else {
                for (int which = 0; which < sizes.length; which++) {
                    sizes[which] = stored.size(entry, which);
                }
                stored.copyValue(entry, room(), 0);
            }
        } catch (IllegalArgumentException e) {
            throw refused(e);
        }
        if (type.isFloat() && value.marksMissing()) {
            markMissing();
        } else if (value.marksMissing()) {
            missingIntegers = (int)
                    IntStream.range(0, value.count()).filter(value::isMissing).count();
        }
        set = true;
    }

    /** Sets a scalar number to a missing value, or scalar text to the empty string. A bool cannot be missing. */
    public void putMissing() {
        if (type.isFloat()) {
            markMissing();
            put(Double.NaN);
        } else if (type.isNumeric()) {
            MutableDirectBuffer room = scalarRoom();
            check(type.canBeMissing() ? null : Refusals.NO_MISSING_VALUES);
            Elements.putMissing(type, room, 0);
            missingIntegers = 1;
            set = true;
        } else {
            put(new byte[0]);
        }
    }

    /** Says that the NaNs put in this float column stand for missing values. A loader must then fill or allow them. */
    public void markMissing() {
        boolean betweenRecords = writer.claim();
        check(
                type.isFloat()
                        ? null
                        : "has no NaNs that could stand for missing values; use a float type or putMissing()");
        file.markMissing(index);
        if (betweenRecords) {
            writer.release();
        }
    }

    boolean isSet() {
        return set;
    }

    /** Tells the file of the missing integers in the record that is about to be added. */
    void countMissing() {
        if (missingIntegers > 0) {
            file.expectMissing(index, missingIntegers);
        }
    }

    void unset() {
        set = false;
    }

    private void putNumbers(ElementType given, DirectBuffer values, int count, int[] shape) {
        require(type.isNumeric() && !column.isSparse(), "dense numbers");
        setSizes(count, shape);
        if (column.isEncoded()) {
            byte[] pixels = new byte[count];
            convert(given, values, count, new UnsafeBuffer(pixels));
            putImage(ColumnValues.of(pixels).withSizes(sizes));
        } else {
            convert(given, values, count, room());
            set = true;
        }
    }

    private void putImage(ColumnValues image) {
        try {
            ImageInput.of(column, index, writer.size(), 1, image.given()).putIn(file.record());
        } catch (IllegalArgumentException e) {
            throw refused(e);
        }
        set = true;
    }

    private void convert(ElementType given, DirectBuffer values, int count, MutableDirectBuffer room) {
        int misfit = new Conversion(given, type).run(values, 0, count, room, 0);
        if (misfit != Conversion.ALL_FIT) {
            throw misfit(Elements.getNumber(given, values, misfit * given.bytes()));
        }
    }

    /** Works out the variable axes from a shape, or from the count alone. */
    private void setSizes(int count, int[] shape) {
        if (shape.length == 0 && column.variableAxes() > 1) {
            throw refusal("has several variable axes, so give the value's shape");
        }
        if (shape.length == 0 && column.variableAxes() == 1) {
            sizes[0] = fixedElements == 0 ? 0 : count / fixedElements;
        }
        boolean fits = shape.length == 0 || shape.length == column.rank();
        int which = 0;
        for (int axis = 0; fits && axis < shape.length; axis++) {
            if (column.size(axis) == Column.VARIABLE) {
                sizes[which++] = shape[axis];
            } else {
                fits = column.size(axis) == shape[axis];
            }
        }
        if (!fits || layout.elements(sizes, 0) != count) {
            throw refusal("cannot take " + count + " elements"
                    + (shape.length == 0 ? "" : " of shape " + Arrays.toString(shape)));
        }
    }

    private MutableDirectBuffer scalarRoom() {
        writer.claim();
        if (!scalar) {
            require(type.isNumeric() && !column.isSparse() && !column.isEncoded(), "a number");
            setSizes(1, NO_SHAPE);
        }
        return room();
    }

    private UnsafeBuffer room() {
        missingIntegers = 0;
        set = false;
        long bytes = layout.byteLength(sizes, 0);
        if (bytes > Limits.RECORD_BYTES) {
            throw refusal(Refusals.TOO_LARGE);
        }
        return file.record().room(index, sizes, (int) bytes);
    }

    private void checkInside(DirectBuffer room, int elements) {
        check(Composites.fault(column, room, 0, (int) layout.byteLength(sizes, 0), elements));
        set = true;
    }

    private Staging stage(int count, int elementBytes) {
        writer.claim();
        long bytes = (long) count * elementBytes;
        if (bytes > Limits.TENSOR_BYTES) {
            throw refusal(Refusals.TOO_LARGE);
        }
        if (bytes > staging.bytes().capacity()) {
            staging = Staging.of((int) Math.min(bytes + bytes / 2, Limits.TENSOR_BYTES));
        }
        return staging;
    }

    private void require(boolean condition, String given) {
        if (!condition) {
            throw refusal("cannot take " + given);
        }
    }

    private void check(@Nullable String fault) {
        if (fault != null) {
            throw refusal(fault);
        }
    }

    private IllegalArgumentException misfit(Number value) {
        return refusal(Refusals.misfit(value));
    }

    private IllegalArgumentException refusal(String fault) {
        return refused(Refusals.of(writer.size(), column, fault));
    }

    private IllegalArgumentException refused(IllegalArgumentException refusal) {
        set = false;
        writer.releaseIfBetweenRecords();
        return refusal;
    }
}
