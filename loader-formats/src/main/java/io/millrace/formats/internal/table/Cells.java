package io.millrace.formats.internal.table;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.source.Conversion;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * One column of a {@link CellBlock}. A row's value is one cell, or a list of cells in row-major order. A cell has a
 * {@link Kind}, and either the 64 bits of a number or, if the column keeps text, its UTF-8. For one thread at a time.
 *
 * <p>A value that no column can hold is an {@link UnfitException}.
 */
public final class Cells {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MAX_CELLS = Limits.RECORD_BYTES / Long.BYTES;
    private static final int UNKNOWN_KINDS = -1;

    private final RowShapes shapes = new RowShapes();

    /** What was written, for the cells whose bits do not tell it. */
    private final Int2ObjectHashMap<String> written = new Int2ObjectHashMap<>();

    private Heading heading;
    private CellReading reading;
    private boolean keepsText;
    private byte[] kinds = {};
    private byte[] bits = {};
    private byte[] text = {};
    private int[] textStarts = {0};
    private int size;
    private int cellsOverRows;
    private int kindSet;
    private boolean fallsBack;

    Cells(Heading heading, CellReading reading) {
        this.heading = heading;
        this.reading = reading;
        keepsText = reading.form() == CellReading.Form.TEXT;
    }

    /** Returns empty cells that take values as these do, such as for a dictionary. */
    public Cells emptyCopy() {
        return new Cells(heading, reading);
    }

    /** Returns empty cells that keep values of a type as they are, for {@link CellText#writeJson}. */
    public Cells scratch(ElementType type) {
        CellReading.Form form = type.isNumeric() ? CellReading.Form.NUMBERS : CellReading.Form.TEXT;
        return new Cells(Heading.of(Column.of(name(), type)), new CellReading(reading.notation(), form, null));
    }

    /** Returns the number of rows, between two of them. */
    public int rows() {
        return size - cellsOverRows;
    }

    /** Adds a missing element, or outside a list, a missing value of any rank. */
    public void addMissing() {
        if (keepsText) {
            reserveText(0);
            endText(Kind.MISSING, 0);
        } else {
            add(Kind.MISSING, 0);
        }
    }

    /** Adds missing values until there are so many rows. */
    public void padTo(int rows) {
        for (int row = rows(); row < rows; row++) {
            addMissing();
        }
    }

    public void addBool(boolean value) {
        if (keepsText) {
            addString(Boolean.toString(value));
        } else {
            add(Kind.BOOL, value ? 1 : 0);
        }
    }

    /** Adds an int64 to a column that is declared numeric. */
    public void addInteger(long value) {
        add(Kind.ofInteger(value), value);
    }

    /** Adds little-endian numbers of any type to a column that is declared numeric. */
    public void addNumbers(ElementType type, byte[] source, int offset, int count) {
        Objects.checkFromIndexSize(offset, (long) count * type.bytes(), source.length);
        reserveCells(count);
        if (type.bytes() == Long.BYTES) {
            System.arraycopy(source, offset, bits, size * Long.BYTES, count * Long.BYTES);
        } else {
            new Conversion(type, type.isFloat() ? ElementType.FLOAT64 : ElementType.INT64)
                    .run(new UnsafeBuffer(source), offset, count, new UnsafeBuffer(bits), size * Long.BYTES);
        }
        endRun(type.isFloat() ? Kind.FLOAT : type == ElementType.BOOL ? Kind.BOOL : Kind.INTEGER, count);
        if (type.isInteger() && type.bytes() == Long.BYTES) {
            markLargeIntegers(size - count, type == ElementType.UINT64);
        }
    }

    /** Adds what a text file has written, which may be a number. Each char is one byte of its UTF-8. */
    public void addLiteral(char[] utf8, int from, int to) {
        int kindsBefore = kindSet;
        if (keepsText) {
            TextFile.narrow(utf8, from, to, reserveText(to - from), textStarts[size]);
            endText(Kind.TEXT, to - from);
        } else if (from == to) {
            addMissing();
        } else if (!reading.notation().addPlain(utf8, from, to, this)) {
            addWord(TextFile.decode(utf8, from, to), true);
        } else if (kindSet != kindsBefore && reading.clock() != null) {
            written.put(size - 1, TextFile.decode(utf8, from, to)); // Messages quote the first time of each kind.
        }
    }

    /** Adds what the file calls a string or bytes. It is a number only in a column that must be numeric. */
    public void addString(byte[] utf8, int offset, int length) {
        if (keepsText) {
            System.arraycopy(utf8, offset, reserveText(length), textStarts[size], length);
            endText(Kind.TEXT, length);
        } else {
            addWord(new String(utf8, offset, length, StandardCharsets.UTF_8), false);
        }
    }

    public void addString(String string) {
        byte[] utf8 = string.getBytes(StandardCharsets.UTF_8);
        addString(utf8, 0, utf8.length);
    }

    /** Adds the cells with some indexes in a dictionary, which is an {@link #emptyCopy} of these that has been filled. */
    public void addFrom(Cells dictionary, int[] indexes, int from, int to) {
        fallsBack |= dictionary.fallsBack;
        if (keepsText || Integer.bitCount(dictionary.kinds()) != 1 || !dictionary.written.isEmpty()) {
            for (int index = from; index < to; index++) {
                copy(dictionary, Objects.checkIndex(indexes[index], dictionary.size));
            }
        } else {
            reserveCells(to - from);
            pick(dictionary.bits, dictionary.size, indexes, from, to);
            endRun(dictionary.kinds[0], to - from);
        }
    }

    public void beginList() {
        shapes.beginList(size);
    }

    public void endList() {
        shapes.endList(size);
        countRows();
    }

    /** Adds a null where a list belongs within another list, which makes the value no array. */
    public void addMissingList() {
        shapes.markRagged();
    }

    /**
     * Says that a value does not fit the form in which the column is being read. The import then starts again, and
     * {@link Request#fallsBack} is true of the heading's fallback. Lists that make no array say so by themselves.
     */
    public void fallBack() {
        fallsBack = true;
    }

    /** Keeps at most so many rows, and nothing of one that has been begun. */
    public void truncate(int rows) {
        int end = Math.min(size, shapes.start(rows));
        for (int cell = end; !written.isEmpty() && cell < size; cell++) {
            written.remove(cell);
        }
        kindSet = end == size ? kindSet : end == 0 ? 0 : UNKNOWN_KINDS;
        size = end;
        shapes.truncate(rows);
        countRows();
    }

    void add(byte kind, long value) {
        if (size == kinds.length) {
            reserveCells(1);
        }
        LONGS.set(bits, size * Long.BYTES, value);
        kinds[size++] = kind;
        kindSet |= 1 << kind;
    }

    void addFloat(byte kind, double value) {
        add(kind, Double.doubleToRawLongBits(value));
    }

    /** Adds a literal, or else a string, which is not known to be a plain number. */
    void addWord(String word, boolean literal) {
        int kindsBefore = kindSet;
        reading.notation().add(word, literal, this);
        // Of the integers, times and bools, messages quote only the first.
        if (!word.isEmpty() && !Kind.in(kinds[size - 1], Kind.SIGNED & kindsBefore)) {
            written.put(size - 1, word);
        }
    }

    /** Adds a cell of others that take values as these do. */
    void copy(Cells from, int cell) {
        if (keepsText) {
            int length = from.textStarts[cell + 1] - from.textStarts[cell];
            System.arraycopy(from.text, from.textStarts[cell], reserveText(length), textStarts[size], length);
            endText(from.kinds[cell], length);
            return;
        }
        if (!from.written.isEmpty() && from.written.containsKey(cell)) {
            written.put(size, from.written.get(cell));
        }
        add(from.kinds[cell], from.integer(cell));
    }

    /** Returns a copy that lacks some rows. */
    Cells without(BitSet rows) {
        Cells kept = emptyCopy();
        kept.fallsBack = fallsBack;
        for (int row = rows.nextClearBit(0); row < rows(); row = rows.nextClearBit(row + 1)) {
            if (shapes.rank(row) != 0) {
                kept.shapes.copyList(shapes, row, kept.size);
            }
            for (int cell = shapes.start(row); cell < shapes.start(row + 1); cell++) {
                kept.copy(this, cell);
            }
        }
        kept.countRows();
        return kept;
    }

    /** Empties the cells, so that their memory serves another column. */
    Cells reset(Heading newHeading, CellReading newReading) {
        heading = newHeading;
        reading = newReading;
        keepsText = newReading.form() == CellReading.Form.TEXT;
        fallsBack = false;
        truncate(0);
        return this;
    }

    String name() {
        return heading.name();
    }

    Heading heading() {
        return heading;
    }

    CellReading reading() {
        return reading;
    }

    RowShapes shapes() {
        return shapes;
    }

    boolean keepsText() {
        return keepsText;
    }

    boolean fallsBack() {
        return fallsBack;
    }

    int size() {
        return size;
    }

    /** Returns about how much memory the cells take. */
    long bytes() {
        return (long) size * Long.BYTES + (keepsText ? textStarts[size] : 0);
    }

    byte kind(int cell) {
        return kinds[cell];
    }

    /** Returns the set of all the cells' kinds. */
    int kinds() {
        if (kindSet == UNKNOWN_KINDS) {
            kindSet = kinds(0, size);
        }
        return kindSet;
    }

    int kinds(int from, int to) {
        int set = 0;
        for (int cell = from; cell < to; cell++) {
            set |= 1 << kinds[cell];
        }
        return set;
    }

    long integer(int cell) {
        return (long) LONGS.get(bits, cell * Long.BYTES);
    }

    /** Returns a cell's number, or NaN if it has none. */
    double number(int cell) {
        if (Kind.in(kinds[cell], Kind.FLOATS)) {
            return Double.longBitsToDouble(integer(cell));
        }
        return Kind.in(kinds[cell], Kind.SIGNED) ? (double) integer(cell) : Double.NaN;
    }

    /** Returns the cells' 64 bits each, little-endian, at the start of an array. */
    byte[] bits() {
        return bits;
    }

    /** Returns the cells' joined UTF-8, at the start of an array. */
    byte[] text() {
        return text;
    }

    /** Returns where each cell's text starts, and after the last one where that ends, at the start of an array. */
    int[] textStarts() {
        return textStarts;
    }

    /** Returns what was written for a cell whose bits do not tell it. */
    Optional<String> written(int cell) {
        return Optional.ofNullable(written.get(cell));
    }

    private void countRows() {
        cellsOverRows = shapes.start(shapes.count()) - shapes.count();
    }

    private void markLargeIntegers(int first, boolean unsigned) {
        for (int cell = first; cell < size; cell++) {
            byte kind = unsigned && integer(cell) < 0 ? Kind.UNSIGNED : Kind.ofInteger(integer(cell));
            if (kind != Kind.INTEGER) {
                kinds[cell] = kind;
                kindSet = UNKNOWN_KINDS;
            }
        }
    }

    private void pick(byte[] numbers, int count, int[] indexes, int from, int to) {
        byte[] target = bits;
        for (int index = from, at = size * Long.BYTES; index < to; index++, at += Long.BYTES) {
            LONGS.set(target, at, (long) LONGS.get(numbers, Objects.checkIndex(indexes[index], count) * Long.BYTES));
        }
    }

    private void endRun(byte kind, int count) {
        Arrays.fill(kinds, size, size + count, kind);
        kindSet |= count > 0 ? 1 << kind : 0;
        size += count;
    }

    private void endText(byte kind, int length) {
        textStarts[size + 1] = textStarts[size] + length;
        kinds[size++] = kind;
        kindSet |= 1 << kind;
    }

    /** Makes room for a cell of text, and returns the array that it goes to. */
    private byte[] reserveText(int length) {
        if (size + 1 == textStarts.length) {
            reserveCells(1);
            textStarts = Arrays.copyOf(textStarts, kinds.length + 1);
        }
        int used = textStarts[size];
        if (length > text.length - used) {
            text = Arrays.copyOf(text, grown(used, length, Limits.RECORD_BYTES));
        }
        return text;
    }

    private void reserveCells(int count) {
        if (count > kinds.length - size) {
            kinds = Arrays.copyOf(kinds, grown(size, count, MAX_CELLS));
            bits = Arrays.copyOf(bits, kinds.length * Long.BYTES);
        }
    }

    private static int grown(int used, int more, int limit) {
        if (more > limit - used) {
            throw new UnfitException("the value is larger than the limit of 1 GiB");
        }
        return (int) Math.min((long) used + Math.max(used, more), limit);
    }
}
