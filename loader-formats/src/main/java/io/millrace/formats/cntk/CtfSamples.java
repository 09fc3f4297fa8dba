package io.millrace.formats.cntk;

import io.millrace.ColumnWriter;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Parses and collects one stream's samples of the current sequence. What no error budget can excuse is an
 * {@link IllegalArgumentException}.
 */
final class CtfSamples {
    private static final int MAX_VALUES = Limits.RECORD_BYTES / Double.BYTES;
    /** Keeps a wrong dim from turning a few bytes into a huge record. */
    private static final int MAX_ADDED_ZEROS = 1 << 20;

    private static final double EXACT_IN_DOUBLE = 0x1p53;

    private final CtfStream stream;
    private final byte[] alias;
    private final ElementType type;
    private final IntArrayList indices = new IntArrayList();
    private final IntArrayList counts = new IntArrayList();
    private double[] values = {};
    private int valueCount;
    private long addedZeros;
    private long shortSamples;

    CtfSamples(CtfStream stream, ElementType type) {
        this.stream = stream;
        this.type = type;
        alias = stream.alias().getBytes(StandardCharsets.UTF_8);
    }

    CtfStream stream() {
        return stream;
    }

    boolean isNamedBy(CtfScanner text, int aliasLength) {
        return aliasLength == alias.length && text.isNext(alias, aliasLength);
    }

    /** Returns the number of samples. */
    int count() {
        return counts.size();
    }

    /** Returns how many dense samples in all sequences were filled up with zeros. */
    long shortSamples() {
        return shortSamples;
    }

    /** Adds the sample that is next. A faulty one is dropped whole, and the result says why. */
    @Nullable
    String parse(CtfScanner text) throws IOException {
        int first = valueCount;
        while (!CtfScanner.endsSample(text.skipSpaces())) {
            String fault = stream.isSparse() ? parsePair(text) : parseDense(text, valueCount - first);
            if (fault != null) {
                valueCount = first;
                while (indices.size() > first) {
                    indices.removeAt(indices.size() - 1);
                }
                return "stream \"" + stream.name() + "\" " + fault;
            }
        }
        if (!stream.isSparse() && valueCount - first < stream.dimension()) {
            addedZeros += stream.dimension() - (valueCount - first);
            if (addedZeros > MAX_ADDED_ZEROS) {
                throw new IllegalArgumentException("stream \"" + stream.name() + "\" lacks more than " + MAX_ADDED_ZEROS
                        + " values in one sequence, too many to fill with zeros; check its dim of "
                        + stream.dimension());
            }
            reserve((long) first + stream.dimension());
            Arrays.fill(values, valueCount, first + stream.dimension(), 0);
            valueCount = first + stream.dimension();
            shortSamples++;
        }
        checkLimit(count() + 1L);
        counts.addInt(valueCount - first);
        return null;
    }

    void writeTo(ColumnWriter column) {
        double[] exact = Arrays.copyOf(values, valueCount);
        if (stream.isSparse()) {
            column.putSparse(counts.toIntArray(), indices.toIntArray(), exact);
        } else {
            column.put(exact);
        }
    }

    void clear() {
        valueCount = 0;
        addedZeros = 0;
        indices.clear();
        counts.clear();
    }

    private @Nullable String parseDense(CtfScanner text, int parsed) throws IOException {
        if (text.peek() == ':') {
            return "is dense, but has an index:value pair";
        }
        if (parsed == stream.dimension()) {
            return "has " + text.quoteNext() + " after the " + stream.dimension() + " values of its dim";
        }
        return parseValue(text);
    }

    private @Nullable String parsePair(CtfScanner text) throws IOException {
        int digits = text.digitCount();
        if (digits == 0 || digits > 18 || text.peek(digits) != ':') {
            return "is sparse, but has " + text.quoteNext() + " where index:value belongs";
        }
        long index = text.takeUnsigned(digits);
        text.skip(1);
        if (index >= stream.dimension()) {
            return "has the index " + index + ", but its dim is " + stream.dimension();
        }
        indices.addInt((int) index);
        return parseValue(text);
    }

    private @Nullable String parseValue(CtfScanner text) throws IOException {
        double value = text.takeNumber();
        if (Double.isNaN(value)) {
            return "has " + text.quoteNext() + " where a number such as -0.5 or 1e3 belongs";
        }
        if (Double.isInfinite(value) || (type.isInteger() && Math.abs(value) >= EXACT_IN_DOUBLE)) {
            throw new IllegalArgumentException(
                    "stream \"" + stream.name() + "\" has a number that is too large to be read as " + type);
        }
        reserve(valueCount + 1L);
        values[valueCount++] = value;
        return null;
    }

    private void reserve(long total) {
        if (total > values.length) {
            checkLimit(total);
            values = Arrays.copyOf(values, (int) Math.min(Math.max(total, 2L * values.length), MAX_VALUES));
        }
    }

    private void checkLimit(long total) {
        if (total > MAX_VALUES) {
            throw new IllegalArgumentException("stream \"" + stream.name() + "\" has more than " + MAX_VALUES
                    + " values or samples in one sequence; check its dim, or split the sequence");
        }
    }
}
