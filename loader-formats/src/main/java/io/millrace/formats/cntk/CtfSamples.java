package io.millrace.formats.cntk;

import io.millrace.ColumnValues;
import io.millrace.formats.internal.table.Kind;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.source.Conversion;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiFunction;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Parses and collects one stream's samples of a block of sequences. What no error budget can excuse is an
 * {@link IllegalArgumentException}.
 */
final class CtfSamples {
    private static final int MAX_VALUES = Limits.RECORD_BYTES / Double.BYTES;
    /** Keeps a wrong dim from turning a few bytes into a huge record. */
    private static final int MAX_ADDED_ZEROS = 1 << 20;

    private final CtfStream stream;
    private final byte[] alias;
    private final ElementType type;
    private final IntArrayList indices = new IntArrayList();
    private final IntArrayList counts = new IntArrayList();
    private final IntArrayList samplesOfSequences = new IntArrayList();
    private final IntArrayList sequenceEnds = new IntArrayList();
    private final ExpandableArrayBuffer values = new ExpandableArrayBuffer();
    private final ExpandableArrayBuffer converted = new ExpandableArrayBuffer();
    private int firstSample;
    private int firstValue;
    private int valueCount;
    private long addedZeros;
    private long shortSamples;

    CtfSamples(CtfStream stream, ElementType type) {
        this.stream = stream;
        this.type = type;
        alias = stream.alias().getBytes(StandardCharsets.UTF_8);
    }

    CtfStream definition() {
        return stream;
    }

    boolean isNamedBy(CtfScanner text, int aliasLength) {
        return aliasLength == alias.length && text.isNext(alias, aliasLength);
    }

    /** Returns the number of samples of the current sequence. */
    int count() {
        return counts.size() - firstSample;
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
                truncate(first);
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
            while (valueCount - first < stream.dimension()) {
                add(0);
            }
            shortSamples++;
        }
        checkLimit(count() + 1L);
        counts.addInt(valueCount - first);
        return null;
    }

    /** Ends the current sequence, and returns the values that the block now holds. */
    int endSequence() {
        samplesOfSequences.addInt(count());
        sequenceEnds.addInt(valueCount);
        firstSample = counts.size();
        firstValue = valueCount;
        addedZeros = 0;
        return valueCount + firstSample;
    }

    void dropSequence() {
        truncate(firstValue);
        counts.subList(firstSample, counts.size()).clear();
        addedZeros = 0;
    }

    /** Returns the block's values and starts another. A value that does not fit is refused with its sequence's index. */
    ColumnValues takeBlock(BiFunction<Integer, String, DataException> refusal) throws DataException {
        converted.checkLimit(valueCount * type.bytes());
        int misfit = new Conversion(ElementType.FLOAT64, type).run(values, 0, valueCount, converted, 0);
        if (misfit != Conversion.ALL_FIT) {
            throw refusal.apply(
                    (int) sequenceEnds.stream().filter(end -> end <= misfit).count(),
                    "has the value " + values.getDouble(misfit * Double.BYTES) + " in stream \"" + stream.name()
                            + "\", which " + type + " cannot hold; use a wider type");
        }
        ColumnValues block = ColumnValues.of(type, ByteBuffer.wrap(converted.byteArray(), 0, valueCount * type.bytes()))
                .withSizes(samplesOfSequences.toIntArray());
        block = stream.isSparse() ? block.withEntries(counts.toIntArray(), indices.toIntArray()) : block;
        List.of(samplesOfSequences, sequenceEnds, counts, indices).forEach(IntArrayList::clear);
        firstSample = 0;
        firstValue = 0;
        valueCount = 0;
        return block;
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
        if (Double.isInfinite(value) || (type.isInteger() && Math.abs(value) >= Kind.EXACT_INTEGERS)) {
            throw new IllegalArgumentException(
                    "stream \"" + stream.name() + "\" has a number that is too large to be read as " + type);
        }
        add(value);
        return null;
    }

    private void add(double value) {
        checkLimit(valueCount - firstValue + 1L);
        values.putDouble(valueCount++ * Double.BYTES, value);
    }

    private void truncate(int count) {
        valueCount = count;
        indices.subList(Math.min(count, indices.size()), indices.size()).clear();
    }

    private void checkLimit(long total) {
        if (total > MAX_VALUES) {
            throw new IllegalArgumentException("stream \"" + stream.name() + "\" has more than " + MAX_VALUES
                    + " values or samples in one sequence; check its dim, or split the sequence");
        }
    }
}
