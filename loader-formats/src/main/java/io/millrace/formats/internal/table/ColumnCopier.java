package io.millrace.formats.internal.table;

import io.millrace.ColumnWriter;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Copies one column's cells to its writer, row by row. The rule for missing values is here: a number becomes a counted
 * NaN, text becomes empty, and a list becomes empty or, if its shape is fixed, missing in every element.
 */
final class ColumnCopier {
    /** From here on, a literal such as 9007199254740993.0 may have been rounded to another integer. */
    private static final double EXACT_INTEGERS = 0x1p53;

    private final Request request;
    private final ColumnSurvey survey;
    private final ColumnWriter writer;
    private final Column column;
    private final ElementType type;
    private final boolean scalarNumber;
    private final int[] shape;
    private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    private final UnsafeBuffer unsigned = new UnsafeBuffer(new byte[Long.BYTES]);
    private ByteBuffer numbers = ByteBuffer.allocate(0);
    private LongBuffer numbersAsLongs = numbers.asLongBuffer();
    private final UnsafeBuffer numbersView = new UnsafeBuffer(numbers);
    private Cells cells;
    private int next;

    ColumnCopier(Request request, ColumnSurvey survey, ColumnWriter writer) {
        this.request = request;
        this.survey = survey;
        this.writer = writer;
        column = writer.column();
        type = column.type();
        scalarNumber = type.isNumeric() && column.rank() == 0;
        shape = new int[column.rank()];
        cells = new Cells(survey.heading());
    }

    void start(Cells newCells) {
        cells = newCells;
        next = 0;
    }

    /** Copies the next row's value. */
    void copy(long line) throws DataException {
        int cell = next++;
        byte kind = cells.kind(cell);
        try {
            if (scalarNumber && kind == Kind.INTEGER) {
                writer.put(cells.integer(cell));
            } else if (scalarNumber && Kind.in(kind, Kind.FLOATS) && type.isFloat()) {
                writer.put(cells.floating(cell));
            } else {
                copyAny(cell, line);
            }
        } catch (IllegalArgumentException e) {
            throw misfit(cell, line);
        }
    }

    private void copyAny(int cell, long line) throws DataException {
        next = cells.next(cell);
        if (cells.kind(cell) == Kind.MISSING && shape.length > 0) {
            copyMissingList(cell, line);
            return;
        }
        int first = cells.kind(cell) == Kind.LIST ? cell + 1 : cell;
        setShape(cell, line);
        if (type.isNumeric()) {
            putNumbers(first, next, line);
            writer.put(type, numbers, shape);
        } else if (shape.length == 0) {
            writer.put(string(cell, line));
        } else {
            List<byte[]> strings = new ArrayList<>(next - first);
            for (int element = first; element < next; element++) {
                strings.add(string(element, line));
            }
            writer.putBytes(strings, shape);
        }
    }

    private void copyMissingList(int cell, long line) throws DataException {
        Arrays.setAll(shape, axis -> Math.max(column.size(axis), 0));
        int elements = column.variableAxes() > 0 ? 0 : column.fixedElements();
        if (!type.isNumeric()) {
            writer.putBytes(Collections.nCopies(elements, new byte[0]), shape);
            return;
        }
        reserve(elements);
        for (int element = 0; element < elements; element++) {
            if (!putNumber(cell, element * type.bytes())) {
                throw misfit(cell, line);
            }
        }
        writer.put(type, numbers, shape);
    }

    private void setShape(int cell, long line) throws DataException {
        int rank = cells.kind(cell) == Kind.LIST ? cells.rank(cell) : 0;
        boolean fits = rank == shape.length || (rank > 0 && rank < shape.length && cells.elements(cell) == 0);
        for (int axis = 0; fits && axis < shape.length; axis++) {
            int fixed = column.size(axis);
            shape[axis] = axis < rank ? cells.length(cell, axis) : Math.max(fixed, 0);
            fits = fixed == Column.VARIABLE || fixed == shape[axis];
        }
        if (!fits) {
            int[] own = IntStream.range(0, rank)
                    .map(axis -> cells.length(cell, axis))
                    .toArray();
            throw request.fault(
                    line,
                    column.name(),
                    (rank == 0 ? "a single value" : "a list of shape " + Arrays.toString(own)) + " does not fit "
                            + column.signature() + " of the dataset that this is to be like; import both together");
        }
    }

    private void putNumbers(int from, int to, long line) throws DataException {
        reserve(to - from);
        int kinds = cells.kinds(from, to);
        boolean floats = (kinds & ~Kind.FLOATS) == 0;
        if ((floats && type == ElementType.FLOAT64) || (kinds == 1 << Kind.INTEGER && type == ElementType.INT64)) {
            cells.copyBits(from, to, numbersAsLongs);
        } else if (!(floats && type == ElementType.FLOAT32 && putFiniteFloats(from, to))) {
            for (int cell = from; cell < to; cell++) {
                if (!putNumber(cell, (cell - from) * type.bytes())) {
                    throw misfit(cell, line);
                }
            }
        }
    }

    /** Narrows floats to float32, and tells whether all are finite there, so that none can have overflowed. */
    private boolean putFiniteFloats(int from, int to) {
        boolean finite = true;
        for (int cell = from; cell < to; cell++) {
            float value = (float) cells.floating(cell);
            numbers.putFloat((cell - from) * Float.BYTES, value);
            finite &= Float.isFinite(value);
        }
        return finite;
    }

    /** Converts a cell, and tells whether it fits. */
    private boolean putNumber(int cell, int offset) {
        byte kind = cells.kind(cell);
        if (Kind.in(kind, Kind.FLOATS)) {
            double value = cells.floating(cell);
            return Elements.putDouble(type, numbersView, offset, value)
                    && (Math.abs(value) < EXACT_INTEGERS || type.isFloat() || !cells.isWritten(cell));
        }
        if (kind == Kind.INTEGER || kind == Kind.BOOL) {
            return Elements.putLong(type, numbersView, offset, cells.integer(cell));
        }
        if (kind == Kind.UNSIGNED) {
            unsigned.putLong(0, cells.integer(cell));
            return Elements.convert(ElementType.UINT64, unsigned, 0, type, numbersView, offset);
        }
        if (Kind.isAbsent(kind) && type.isFloat()) {
            writer.markMissing();
            return Elements.putDouble(type, numbersView, offset, Double.NaN);
        }
        return false;
    }

    private byte[] string(int cell, long line) throws DataException {
        byte[] bytes = cells.text(cell);
        // Only files that declare their types hand over bytes that have not been decoded.
        if (type == ElementType.TEXT && survey.heading().declared() != null && !isAscii(bytes)) {
            try {
                utf8.decode(ByteBuffer.wrap(bytes));
            } catch (CharacterCodingException e) {
                throw request.fault(line, column.name(), "the text is not UTF-8; give the column the type bytes");
            }
        }
        return bytes;
    }

    private void reserve(int elements) {
        int bytes = elements * type.bytes();
        if (bytes > numbers.capacity()) {
            numbers = ByteBuffer.allocate((int) Math.min(2L * bytes, Limits.RECORD_BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN);
            numbersAsLongs = numbers.asLongBuffer();
            numbersView.wrap(numbers);
        }
        numbers.limit(bytes);
    }

    private DataException misfit(int cell, long line) {
        String what;
        if (Kind.isAbsent(cells.kind(cell))) {
            what = "a missing value needs a float type, not ";
        } else if (Kind.isNumeric(cells.kind(cell))) {
            what = cells.quote(cell) + " would change in ";
        } else {
            what = cells.quote(cell) + " is no number that fits ";
        }
        return request.fault(line, column.name(), what + type + ", " + survey.explainType());
    }

    private static boolean isAscii(byte[] bytes) {
        int seen = 0;
        for (byte b : bytes) {
            seen |= b;
        }
        return seen >= 0;
    }
}
