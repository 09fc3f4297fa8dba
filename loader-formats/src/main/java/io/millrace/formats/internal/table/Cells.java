package io.millrace.formats.internal.table;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import org.agrona.collections.Int2ObjectHashMap;

/**
 * One column of a {@link CellBlock}. A row's value is one cell, or a list of cells in row-major order. A cell has a
 * {@link Kind} and 64 bits: its number or, if the column keeps text, where its UTF-8 ends. For one thread at a time.
 *
 * <p>A value that no column can hold is an {@link UnfitException}.
 */
public final class Cells {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MAX_CELLS = Limits.RECORD_BYTES / Long.BYTES;
    private static final int FIRST_CAPACITY = 16;

    private final Lists lists = new Lists();
    // What was written, for the cells whose bits do not tell it.
    private final Int2ObjectHashMap<String> written = new Int2ObjectHashMap<>();
    private final Notation.Result number = new Notation.Result();
    private Heading heading;
    private CellReading reading;
    private boolean keepsText;
    private byte[] kinds = new byte[FIRST_CAPACITY];
    private byte[] bits = new byte[FIRST_CAPACITY * Long.BYTES];
    private byte[] text = {};
    private int size;
    private int textBytes;
    private int kindSet;

    private boolean fallsBack;

    Cells(Heading heading, CellReading reading) {
        this.heading = heading;
        this.reading = reading;
        keepsText = reading.keepsText();
    }

    /** Returns empty cells that take values as these do, such as for a dictionary. */
    public Cells emptyCopy() {
        return new Cells(heading, reading);
    }

    /** Returns empty cells that keep values of a type as they are, for {@link CellText#writeJson}. */
    public Cells scratch(ElementType type) {
        CellReading.Form form = type.isNumeric() ? CellReading.Form.NUMBERS : CellReading.Form.TEXT;
        return new Cells(Heading.of(Column.of(heading.name(), type)), new CellReading(reading.notation(), form, null));
    }

    /** Returns the number of cells. */
    public int size() {
        return size;
    }

    /** Returns the number of rows, between two of them. */
    public int rows() {
        return lists.rows(size);
    }

    /** Adds a missing element, or outside a list, a missing value of any rank. */
    public void addMissing() {
        add(Kind.MISSING, keepsText ? textBytes : 0);
    }

    /** Adds missing values until there are so many rows. */
    public void padTo(int rows) {
        for (int row = rows(); row < rows; row++) {
            addMissing();
        }
    }

    public void addBool(boolean value) {
        if (keepsText) {
            addLiteral(Boolean.toString(value));
        } else {
            add(Kind.BOOL, value ? 1 : 0);
        }
    }

    /** Adds an integer to a column that is declared numeric. A uint64 is given by its bits. */
    public void addInteger(long value, boolean unsigned) {
        add(unsigned && value < 0 ? Kind.UNSIGNED : Kind.ofInteger(value), value);
    }

    /** Adds a float to a column that is declared numeric. */
    public void addFloat(double value) {
        add(Kind.FLOAT, Double.doubleToRawLongBits(value));
    }

    /** Adds little-endian numbers of any type to a column that is declared numeric. */
    public void addNumbers(ElementType type, byte[] source, int offset, int count) {
        reserveCells(count);
        int first = size;
        Widening.run(type, source, offset, count, bits, first * Long.BYTES);
        byte kind = type.isFloat() ? Kind.FLOAT : type == ElementType.BOOL ? Kind.BOOL : Kind.INTEGER;
        Arrays.fill(kinds, first, first + count, kind);
        kindSet |= count > 0 ? 1 << kind : 0;
        size += count;
        long high = 0;
        for (int cell = first; type.isInteger() && type.bytes() == Long.BYTES && cell < size; cell++) {
            high |= integer(cell) ^ (type == ElementType.UINT64 ? 0 : integer(cell) >> (Long.SIZE - 1));
        }
        if (high < 0 || Kind.ofInteger(high) == Kind.WIDE) {
            for (size = first; size < first + count; ) {
                addInteger(integer(size), type == ElementType.UINT64);
            }
        }
    }

    /** Adds what a text file has written, which may be a number. Each char is one byte of its UTF-8. */
    public void addLiteral(char[] utf8, int from, int to) {
        if (keepsText) {
            byte[] room = reserveText(to - from);
            for (int at = from, next = textBytes; at < to; at++, next++) {
                room[next] = (byte) utf8[at];
            }
            endText(to - from, reading.kindInText(utf8, from, to, number));
        } else if (from == to) {
            addMissing();
        } else if (reading.readPlain(utf8, from, to, number)) {
            add(number.kind, number.bits);
        } else {
            addWord(TextFile.decode(utf8, from, to), true);
        }
    }

    public void addLiteral(String literal) {
        char[] utf8 = TextFile.encode(literal).toCharArray();
        addLiteral(utf8, 0, utf8.length);
    }

    /** Adds what the file calls a string or bytes. It is a number only in a column that must be numeric. */
    public void addString(byte[] utf8, int offset, int length) {
        if (keepsText) {
            System.arraycopy(utf8, offset, reserveText(length), textBytes, length);
            endText(length, reading.kindInText(utf8, offset, length, number));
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
        reserveCells(to - from);
        fallsBack |= dictionary.fallsBack;
        if (Integer.bitCount(dictionary.kindSet) != 1 || !dictionary.written.isEmpty()) {
            for (int index = from; index < to; index++) {
                copy(dictionary, Objects.checkIndex(indexes[index], dictionary.size));
            }
            return;
        }
        if (keepsText) {
            pickText(dictionary, indexes, from, to);
        } else {
            pickNumbers(dictionary, indexes, from, to);
        }
        Arrays.fill(kinds, size, size + to - from, dictionary.kinds[0]);
        kindSet |= to > from ? dictionary.kindSet : 0;
        size += to - from;
    }

    public void beginList() {
        lists.begin(size);
    }

    public void endList() {
        lists.close(size);
    }

    /** Adds a null where a list belongs within another list, which makes the value no array. */
    public void addMissingList() {
        lists.markRagged();
    }

    /**
     * Says that a value does not fit the form in which the column is being read. The import then starts again, and
     * {@link Request#fallsBack} is true of the heading's fallback. Lists that make no array say so by themselves.
     */
    public void fallBack() {
        fallsBack = true;
    }

    /** Returns a cell's integer. */
    public long integer(int cell) {
        return (long) LONGS.get(bits, cell * Long.BYTES);
    }

    /** Returns a cell's number, or NaN if it has none. */
    public double number(int cell) {
        if (keepsText) {
            return Double.NaN;
        }
        if (Kind.in(kinds[cell], Kind.FLOATS)) {
            return Double.longBitsToDouble(integer(cell));
        }
        return Kind.in(kinds[cell], Kind.SIGNED) ? (double) integer(cell) : Double.NaN;
    }

    public void clear() {
        size = 0;
        textBytes = 0;
        kindSet = 0;

        fallsBack = false;
        lists.clear();
        if (!written.isEmpty()) {
            written.clear();
        }
    }

    Cells reset(Heading newHeading, CellReading newReading) {
        heading = newHeading;
        reading = newReading;
        keepsText = newReading.keepsText();
        clear();
        return this;
    }

    long bytes() {
        return (long) size * Long.BYTES + textBytes;
    }

    Heading heading() {
        return heading;
    }

    CellReading reading() {
        return reading;
    }

    Lists lists() {
        return lists;
    }

    boolean fallsBack() {
        return fallsBack;
    }

    byte kind(int cell) {
        return kinds[cell];
    }

    /** Returns the set of all the cells' kinds. */
    int kinds() {
        return kindSet;
    }

    int kinds(int from, int to) {
        int set = 0;
        for (int cell = from; cell < to && to - from < size; cell++) {
            set |= 1 << kinds[cell];
        }
        return to - from == size ? kindSet : set;
    }

    /** Returns how many more of the cells are numbers than words. */
    int numbersOverWords() {
        int balance = 0;
        for (int cell = 0; cell < size; cell++) {
            balance += kinds[cell] == Kind.TEXT ? -1 : Kind.in(kinds[cell], Kind.NUMBERS) ? 1 : 0;
        }
        return balance;
    }

    /** Returns the cells' 64 bits each, little-endian, at the start of an array. */
    byte[] bits() {
        return bits;
    }

    /** Returns the cells' joined UTF-8, at the start of an array. */
    byte[] text() {
        return text;
    }

    int textStart(int cell) {
        return cell == 0 ? 0 : textEnd(cell - 1);
    }

    int textEnd(int cell) {
        return (int) integer(cell);
    }

    /** Returns the start of what was written for a cell whose bits do not tell it. */
    Optional<String> written(int cell) {
        return Optional.ofNullable(written.get(cell));
    }

    /** Closes the lists that a bad row has left open. */
    void abandonLists() {
        while (lists.isOpen()) {
            endList();
        }
    }

    /** Returns a copy that lacks some rows. */
    Cells without(BitSet rows) {
        Cells kept = emptyCopy();
        kept.fallsBack = fallsBack;
        for (int row = 0, cell = 0, list = 0; row < rows(); row++) {
            boolean isList = list < lists.count() && lists.row(list) == row;
            int end = isList ? lists.end(list) : cell + 1;
            if (isList && !rows.get(row)) {
                kept.lists.copy(lists, list, kept.size);
            }
            for (; cell < end; cell++) {
                if (!rows.get(row)) {
                    kept.copy(this, cell);
                }
            }
            list += isList ? 1 : 0;
        }

        return kept;
    }

    /** Adds a cell of others that take values as these do. */
    void copy(Cells from, int cell) {
        if (keepsText) {
            int length = from.textEnd(cell) - from.textStart(cell);
            System.arraycopy(from.text, from.textStart(cell), reserveText(length), textBytes, length);
            textBytes += length;
        } else if (!from.written.isEmpty() && from.written.containsKey(cell)) {
            written.put(size, from.written.get(cell));
        }
        add(from.kinds[cell], keepsText ? textBytes : from.integer(cell));
    }

    private void pickNumbers(Cells dictionary, int[] indexes, int from, int to) {
        byte[] values = dictionary.bits;
        byte[] target = bits;
        int limit = dictionary.size;
        for (int index = from, at = size * Long.BYTES; index < to; index++, at += Long.BYTES) {
            LONGS.set(target, at, (long) LONGS.get(values, Objects.checkIndex(indexes[index], limit) * Long.BYTES));
        }
    }

    private void pickText(Cells dictionary, int[] indexes, int from, int to) {
        for (int index = from, at = size * Long.BYTES; index < to; index++, at += Long.BYTES) {
            int entry = Objects.checkIndex(indexes[index], dictionary.size);
            int start = dictionary.textStart(entry);
            int length = dictionary.textEnd(entry) - start;
            System.arraycopy(dictionary.text, start, reserveText(length), textBytes, length);
            textBytes += length;
            LONGS.set(bits, at, (long) textBytes);
        }
    }

    private void addWord(String word, boolean literal) {
        fallsBack |= !reading.read(word, literal, number);
        if (!Kind.in(number.kind, Kind.SIGNED | 1 << Kind.MISSING) || (kindSet >>> number.kind & 1) == 0) {
            written.put(size, Request.shorten(word));
        }
        add(number.kind, number.bits);
    }

    private void add(byte kind, long value) {
        if (size == kinds.length) {
            reserveCells(1);
        }
        kinds[size] = kind;
        LONGS.set(bits, size++ * Long.BYTES, value);
        kindSet |= 1 << kind;
    }

    private void endText(int length, byte kind) {
        textBytes += length;
        add(kind, textBytes);
    }

    private byte[] reserveText(int length) {
        if (length > text.length - textBytes) {
            requireWithinLimit(length <= Limits.RECORD_BYTES - textBytes);
            text = Arrays.copyOf(text, (int) Math.min(2L * textBytes + length, Limits.RECORD_BYTES));
        }
        return text;
    }

    private void reserveCells(int count) {
        if (count > kinds.length - size) {
            requireWithinLimit(count <= MAX_CELLS - size);
            int capacity = Math.min(Math.max(2 * kinds.length, size + count), MAX_CELLS);
            kinds = Arrays.copyOf(kinds, capacity);
            bits = Arrays.copyOf(bits, capacity * Long.BYTES);
        }
    }

    private static void requireWithinLimit(boolean within) {
        if (!within) {
            throw new UnfitException("the value is larger than the limit of 1 GiB");
        }
    }
}
