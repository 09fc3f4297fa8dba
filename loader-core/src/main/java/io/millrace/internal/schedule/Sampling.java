package io.millrace.internal.schedule;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.order.AliasTable;
import io.millrace.internal.scan.Scan;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.OrderedTasks;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.function.LongToDoubleFunction;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.agrona.DirectBuffer;
import org.agrona.collections.Long2LongCounterMap;

/**
 * Draws records by weight instead of once each. Checkpoints compare its text.
 *
 * @param balanced whether the column holds classes, which get equal shares, and not weights
 */
public record Sampling(String column, boolean balanced) {
    private static final int MAX_CLASSES = 1 << 22;

    /** Turns the value of a record into 64 bits. */
    private interface Reader {
        long read(Spans values, int entry, long id) throws DataException;
    }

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
            throw new IllegalArgumentException("column \"" + column + "\" of " + source.name() + " is "
                    + found.signature() + "; "
                    + (balanced
                            ? "balancing needs a column with one number or text"
                            : "weights need a column with one number")
                    + " in each record");
        }
        AliasTable table = new AliasTable(source.size());
        table.finish(balanced ? countClasses(source, index, table) : sumWeights(source, index, table));
        return table;
    }

    private LongToDoubleFunction sumWeights(Source source, int index, AliasTable table) throws IOException {
        ElementType type = source.schema().column(index).type();
        Reader reader = present(source, index, (values, entry, id) -> {
            double weight = Elements.getDouble(type, values.buffer(entry), values.offset(entry));
            if (weight < 0 || Double.isInfinite(weight)) {
                throw fault(source, id, "is " + weight + ", but a weight is finite and not below 0");
            }
            return Double.doubleToRawLongBits(weight);
        });
        double[] total = {0};
        this.<double[]>read(
                source,
                index,
                reader,
                table,
                () -> new double[1],
                (sum, bits) -> sum[0] += Double.longBitsToDouble(bits),
                sum -> total[0] += sum[0]);
        if (source.size() > 0 && (total[0] == 0 || Double.isInfinite(total[0]))) {
            throw new DataException("the weights in column \"" + column + "\" of " + source.name() + " add up to "
                    + total[0] + ", so no record has a share; choose another column");
        }
        double size = (double) source.size();
        return bits -> Double.longBitsToDouble(bits) / total[0] * size;
    }

    private LongToDoubleFunction countClasses(Source source, int index, AliasTable table) throws IOException {
        Long2LongCounterMap counts = new Long2LongCounterMap(0);
        this.<Long2LongCounterMap>read(
                source,
                index,
                classReader(source, index),
                table,
                () -> new Long2LongCounterMap(0),
                Long2LongCounterMap::incrementAndGet,
                some -> {
                    some.forEach(counts::addAndGet);
                    if (counts.size() > MAX_CLASSES) {
                        throw new DataException("column \"" + column + "\" of " + source.name() + " has more than "
                                + MAX_CLASSES + " values, so it holds no classes; choose another column");
                    }
                });
        double share = (double) source.size() / counts.size();
        return value -> share / (double) counts.get(value);
    }

    /** Knows a text by its hash, and a float by its bits. */
    private Reader classReader(Source source, int index) {
        ElementType type = source.schema().column(index).type();
        if (type == ElementType.TEXT) {
            return (values, entry, id) -> hashOf(values.buffer(entry), values.offset(entry), values.byteLength(entry));
        }
        return present(source, index, (values, entry, id) -> {
            if (!type.isFloat()) {
                return Elements.getLong(type, values.buffer(entry), values.offset(entry));
            }
            double value = Elements.getDouble(type, values.buffer(entry), values.offset(entry));
            if (value != Math.rint(value)) {
                throw fault(source, id, "is " + value + ", but a class is a whole number or a text");
            }
            return Double.doubleToRawLongBits(value + 0.0); // Minus zero becomes zero.
        });
    }

    /** Refuses missing numbers. */
    private Reader present(Source source, int index, Reader reader) {
        ElementType type = source.schema().column(index).type();
        boolean mayBeMissing = type.isFloat() || source.marksMissing(index);
        return (values, entry, id) -> {
            if (mayBeMissing && Elements.isMissing(type, values.buffer(entry), values.offset(entry))) {
                throw fault(source, id, "is missing");
            }
            return reader.read(values, entry, id);
        };
    }

    /** Notes every record's value in the table, and hands on a total for each range of records. */
    private <T> void read(
            Source source,
            int index,
            Reader reader,
            AliasTable table,
            Supplier<T> totals,
            ObjLongConsumer<T> add,
            OrderedTasks.Sink<T> sink)
            throws IOException {
        Scan.<T>columns(
                source,
                new int[] {index},
                tiles -> (from, to) -> {
                    T total = totals.get();
                    Spans values = tiles.spans(0);
                    tiles.visit(from, to, (firstId, count) -> {
                        for (int entry = 0; entry < count; entry++) {
                            long value = reader.read(values, entry, firstId + entry);
                            table.put(firstId + entry, value);
                            add.accept(total, value);
                        }
                    });
                    return total;
                },
                sink);
    }

    private static long hashOf(DirectBuffer text, int offset, int length) {
        long hash = length;
        for (int at = 0; at < length; ) {
            long word = 0;
            for (int end = Math.min(length, at + Long.BYTES); at < end; at++) {
                word = word << Byte.SIZE | (text.getByte(offset + at) & 0xff);
            }
            hash = Hash.of(hash, word);
        }
        return hash;
    }

    private DataException fault(Source source, long id, String problem) {
        return new DataException(source.name() + ": column \"" + column + "\" of record " + id + " " + problem
                + "; mend such records or filter them out");
    }
}
