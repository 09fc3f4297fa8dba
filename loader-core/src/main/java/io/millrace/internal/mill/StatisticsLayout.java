package io.millrace.internal.mill;

import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The statistics of a chunk or a file: an entry for each numeric column, in eight-byte fields.
 *
 * <pre>
 * | count | min | max | sum | sum of squares | non-finite | missing | histogram counts, if the column has breaks |
 * </pre>
 */
public final class StatisticsLayout {
    private static final int FIELDS = 7;
    private static final int MAX_BYTES = Limits.RECORD_BYTES / 4;

    private final Schema schema;
    private final int[] offsets;

    public StatisticsLayout(Schema schema) {
        this.schema = schema;
        offsets = new int[schema.columns().size() + 1];
        for (int i = 1; i < offsets.length; i++) {
            Column column = schema.column(i - 1);
            long end = offsets[i - 1] + (covers(column) ? (long) Long.BYTES * (FIELDS + bins(column)) : 0);
            if (end > MAX_BYTES) {
                throw new IllegalArgumentException("the histograms need more than 256 MiB; use fewer breaks");
            }
            offsets[i] = (int) end;
        }
    }

    /** Tells whether a column's statistics are stored. Those of encoded images would take decoding them all. */
    static boolean covers(Column column) {
        return column.type().isNumeric() && !column.isEncoded();
    }

    /** Returns the columns whose statistics count missing values. */
    static BitSet markingMissing(List<Statistics> all) {
        BitSet columns = new BitSet(0);
        IntStream.range(0, all.size())
                .filter(index -> all.get(index).missing() > 0)
                .forEach(columns::set);
        return columns;
    }

    public int totalBytes() {
        return offsets[offsets.length - 1];
    }

    int offset(int column) {
        return offsets[column];
    }

    int length(int column) {
        return offsets[column + 1] - offsets[column];
    }

    /** Takes statistics for every column; those of text and bytes are left out. */
    public ByteBuffer encode(List<Statistics> all) {
        ByteBuffer out = Frames.allocate(totalBytes());
        for (int i = 0; i < all.size(); i++) {
            Statistics statistics = all.get(i);
            if (length(i) > 0) {
                Number min = statistics.min();
                Number max = statistics.max();
                out.position(offset(i))
                        .putLong(statistics.count())
                        .putLong(
                                min == null
                                        ? 0
                                        : SchemaCodec.bits(schema.column(i).type(), min))
                        .putLong(
                                max == null
                                        ? 0
                                        : SchemaCodec.bits(schema.column(i).type(), max))
                        .putDouble(statistics.sum())
                        .putDouble(statistics.sumOfSquares())
                        .putLong(statistics.nonFinite())
                        .putLong(statistics.missing());
                statistics.histogram().forEach(out::putLong);
            }
        }
        return out.clear();
    }

    /** Reads the entries of all columns from a little-endian buffer. */
    public List<Statistics> decode(ByteBuffer in) {
        List<Statistics> all = new ArrayList<>();
        for (int i = 0; i < schema.columns().size(); i++) {
            all.add(length(i) == 0 ? Statistics.EMPTY : decode(i, in));
        }
        return all;
    }

    Statistics decode(int index, ByteBuffer in) {
        Column column = schema.column(index);
        long count = in.getLong();
        Number min = SchemaCodec.number(column.type(), in.getLong());
        Number max = SchemaCodec.number(column.type(), in.getLong());
        double sum = in.getDouble();
        double sumOfSquares = in.getDouble();
        long nonFinite = in.getLong();
        long missing = in.getLong();
        List<Long> histogram = new ArrayList<>();
        while (histogram.size() < bins(column)) {
            histogram.add(in.getLong());
        }
        return new Statistics(
                count,
                count == 0 ? null : min,
                count == 0 ? null : max,
                sum,
                sumOfSquares,
                nonFinite,
                missing,
                histogram);
    }

    private static int bins(Column column) {
        return column.histogramBreaks().isEmpty() ? 0 : column.histogramBreaks().size() + 1;
    }
}
