package io.millrace.formats.libsvm;

import io.millrace.ColumnValues;
import io.millrace.RecordBlock;
import io.millrace.formats.internal.table.Kind;
import io.millrace.formats.internal.table.LineReader;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;

/**
 * The records of some lines. Blank lines and comments are passed over, and a line at fault is left out.
 *
 * <pre>LABEL[,LABEL...] [qid:NUMBER] INDEX:VALUE ... [# comment]</pre>
 */
final class ParsedLines {
    final List<DataException> faults = new ArrayList<>();
    int greatestIndex = -1;
    boolean labelLists;
    boolean fractions;
    boolean queries;

    private final Words words;
    private final int base;
    private final int dimension;
    // Numbers are kept as the bits of doubles.
    private final LongArrayList labels = new LongArrayList();
    private final IntArrayList labelCounts = new IntArrayList();
    private final LongArrayList queryIds = new LongArrayList();
    private final BitSet withoutQuery = new BitSet();
    private final LongArrayList values = new LongArrayList();
    private final IntArrayList indices = new IntArrayList();
    private final IntArrayList counts = new IntArrayList();

    /** Takes the number of the first feature, and how many there may be. */
    ParsedLines(LineReader.Lines lines, Request request, int base, int dimension) {
        this.base = base;
        this.dimension = dimension;
        words = new Words(lines.piece().bytes());
        lines.forEach((line, from, to) -> {
            int firstLabel = labels.size();
            int firstEntry = indices.size();
            try {
                if (words.startLine(from, to)) {
                    read(firstLabel, firstEntry);
                }
            } catch (UnfitException e) {
                faults.add(request.fault(line, Request.quote(words.current()) + " " + e.reason()));
                labels.subList(firstLabel, labels.size()).clear();
                indices.subList(firstEntry, indices.size()).clear();
                values.subList(firstEntry, values.size()).clear();
            }
        });
    }

    RecordBlock block(Schema schema) {
        int[] ones = new int[counts.size()];
        Arrays.fill(ones, 1);
        ColumnValues allLabels = doubles(labels);
        RecordBlock block = new RecordBlock(counts.size())
                .put(
                        LibsvmImport.LABEL,
                        schema.column(LibsvmImport.LABEL).rank() == 0
                                ? allLabels
                                : allLabels.withSizes(labelCounts.toIntArray()))
                .put(
                        LibsvmImport.FEATURES,
                        doubles(values).withSizes(ones).withEntries(counts.toIntArray(), indices.toIntArray()));
        return schema.has(LibsvmImport.QUERY)
                ? block.put(
                        LibsvmImport.QUERY,
                        ColumnValues.of(queryIds.toLongArray()).withMissing(withoutQuery))
                : block;
    }

    private void read(int firstLabel, int firstEntry) {
        boolean fraction = !words.hasColon() && readLabels();
        boolean hasQuery = words.take("qid:");
        long query = hasQuery ? words.count("is no query id such as qid:7") : 0;
        int greatest = -1;
        for (boolean more = hasQuery ? words.next() : words.hasWord(); more; more = words.next()) {
            greatest = Math.max(greatest, readFeature());
        }
        withoutQuery.set(counts.size(), !hasQuery);
        queryIds.addLong(query);
        labelCounts.addInt(labels.size() - firstLabel);
        counts.addInt(indices.size() - firstEntry);
        greatestIndex = Math.max(greatestIndex, greatest);
        labelLists |= labels.size() - firstLabel != 1;
        fractions |= fraction;
        queries |= hasQuery;
    }

    /** Reads the first word, and tells whether some label is no integer. */
    private boolean readLabels() {
        boolean fraction = false;
        do {
            double label = words.number("is no label such as 1 or 2,5");
            if (words.wasWhole() && Math.abs(label) >= Kind.EXACT_INTEGERS) {
                throw new UnfitException("is a label past the limit of 2^53");
            }
            fraction |= !words.wasWhole();
            labels.addLong(Double.doubleToRawLongBits(label));
        } while (words.take(","));
        words.next();
        return fraction;
    }

    private int readFeature() {
        String fault = "is no feature such as 3:0.5";
        long index = words.count(fault) - base;
        if (!words.take(":")) {
            throw new UnfitException(fault);
        }
        if (index < 0 || index >= dimension) {
            throw new UnfitException("is outside the features from " + base + " to " + (base + dimension - 1L)
                    + "; check the settings base and dimension, or the dataset that this is to be like");
        }
        values.addLong(Double.doubleToRawLongBits(words.number(fault)));
        indices.addInt((int) index);
        return (int) index;
    }

    private static ColumnValues doubles(LongArrayList bits) {
        double[] numbers = new double[bits.size()];
        Arrays.setAll(numbers, index -> Double.longBitsToDouble(bits.getLong(index)));
        return ColumnValues.of(numbers);
    }
}
