package io.millrace.internal.schedule;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.order.AliasTable;
import io.millrace.internal.scan.Keys;
import io.millrace.internal.scan.Ranges;
import io.millrace.internal.scan.Scan;
import io.millrace.internal.scan.Tiles;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import org.agrona.collections.Hashing;
import org.agrona.collections.Long2LongCounterMap;

/**
 * Draws records by weight instead of once each. Checkpoints compare its text.
 *
 * @param balanced whether the column holds classes, which get equal shares, and not weights
 */
public record Sampling(String column, boolean balanced) {
    private static final int MAX_CLASSES = 1 << 22;

    @Override
    public String toString() {
        return (balanced ? "balanced by " : "weighted by ") + column;
    }

    /** Makes a pass over the column. */
    AliasTable table(Source source) throws IOException {
        int index = source.schema().indexOf(column, source.name());
        Column found = source.schema().column(index);
        boolean number = found.isFixed() && found.fixedElements() == 1;
        if (!number && !(balanced && found.type() == ElementType.TEXT && found.rank() == 0)) {
            throw new IllegalArgumentException(
                    "column \"" + column + "\" of " + source.name() + " is " + found.signature() + "; "
                            + (balanced
                                    ? "balancing needs a column with one number or text"
                                    : "weights need a column with one number")
                            + " in each record");
        }
        AliasTable table = new AliasTable(source.size());
        LongToDoubleFunction weightOf =
                balanced ? noteClasses(source, index, table) : noteWeights(source, index, table);
        Ranges.Work<Long> weighing = (from, to) -> {
            table.weigh(from, to, weightOf);
            return to;
        };
        Ranges.run(source.name(), source.size(), Ranges.RECORDS, () -> weighing, end -> {});
        table.finish();
        return table;
    }

    /** Puts the bits of each record's weight in the table, and returns what makes their mean 1. */
    private LongToDoubleFunction noteWeights(Source source, int index, AliasTable table) throws IOException {
        boolean hasMissing = source.marksMissing(index);
        Function<Tiles, Ranges.Work<Double>> summing = tiles -> (from, to) -> {
            double[] sum = {0};
            tiles.visit(from, to, (firstId, count) -> {
                tiles.spans(0).touch(0, count, Long.BYTES);
                for (int entry = 0; entry < count; entry++) {
                    double weight = number(tiles.spans(0), entry, hasMissing);
                    if (!(weight >= 0 && Double.isFinite(weight))) {
                        throw fault(source, firstId + entry, weight, "a weight is finite and not below 0");
                    }
                    table.put(firstId + entry, Double.doubleToRawLongBits(weight));
                    sum[0] += weight;
                }
            });
            return sum[0];
        };
        double[] total = {0};
        Scan.columns(source, new int[] {index}, summing, sum -> total[0] += sum);
        if (source.size() > 0 && (total[0] == 0 || Double.isInfinite(total[0]))) {
            throw new DataException("the weights in column \"" + column + "\" of " + source.name() + " add up to "
                    + total[0] + ", so no record has a share; choose another column");
        }
        double size = (double) source.size();
        return bits -> Double.longBitsToDouble(bits) / total[0] * size;
    }

    /** Puts the hash of each record's class in the table, and returns what gives its weight. */
    private LongToDoubleFunction noteClasses(Source source, int index, AliasTable table) throws IOException {
        ElementType type = source.schema().column(index).type();
        boolean hasMissing = source.marksMissing(index);
        boolean mayBeNoClass = type.isFloat() || (type.isInteger() && hasMissing);
        Function<Tiles, Ranges.Work<Long2LongCounterMap>> counting = tiles -> (from, to) -> {
            Long2LongCounterMap some = sparseCounts();
            tiles.visit(from, to, (firstId, count) -> {
                tiles.spans(0).touch(0, count, Long.BYTES);
                for (int entry = 0; entry < count; entry++) {
                    double value = mayBeNoClass ? number(tiles.spans(0), entry, hasMissing) : 0;
                    if (value != Math.rint(value)) {
                        throw fault(source, firstId + entry, value, "a class is a whole number or a text");
                    }
                    long hash = Keys.hash(tiles.spans(0), entry, hasMissing);
                    table.put(firstId + entry, hash);
                    some.incrementAndGet(hash);
                }
            });
            return some;
        };
        Long2LongCounterMap counts = sparseCounts();
        Scan.columns(source, new int[] {index}, counting, some -> {
            some.forEach(counts::addAndGet);
            if (counts.size() > MAX_CLASSES) {
                throw new DataException("column \"" + column + "\" of " + source.name() + " has more than "
                        + MAX_CLASSES + " values, so it holds no classes; choose another column");
            }
        });
        double share = (double) source.size() / counts.size();
        return hash -> share / (double) counts.get(hash);
    }

    /** A few classes seldom collide in so large a table, and each collision is a mispredicted branch. */
    private static Long2LongCounterMap sparseCounts() {
        return new Long2LongCounterMap(1024, Hashing.DEFAULT_LOAD_FACTOR, 0);
    }

    /** Returns an entry's number, or NaN if it is missing. */
    private static double number(Spans values, int entry, boolean hasMissing) {
        ElementType type = values.column().type();
        return hasMissing && Elements.isMissing(type, values.buffer(entry), values.offset(entry))
                ? Double.NaN
                : Elements.getDouble(type, values.buffer(entry), values.offset(entry));
    }

    private DataException fault(Source source, long id, double value, String rule) {
        return new DataException(source.name() + ": column \"" + column + "\" of record " + id + " is "
                + (Double.isNaN(value) ? "missing" : value + ", but " + rule)
                + "; mend such records or filter them out");
    }
}
