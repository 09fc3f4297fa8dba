package io.millrace.internal.view;

import io.millrace.internal.io.DirectMemory;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Adds a last column whose elements are all one number. Every record shows the same memory. */
public final class Constant extends SameRecords {
    private final Column added;
    private final int index;
    private final long bits;
    // The parent's column that gives each record's length, if that varies.
    private final int lengthOf;
    private final Schema schema;
    private volatile UnsafeBuffer elements = new UnsafeBuffer(DirectMemory.allocate(Long.BYTES), 0, 0);

    private Constant(Source parent, Column added, long bits, int lengthOf) {
        super(parent);
        this.added = added;
        this.bits = bits;
        this.lengthOf = lengthOf;
        index = parent.schema().columns().size();
        schema = parent.schema()
                .withColumns(Stream.concat(parent.schema().columns().stream(), Stream.of(added))
                        .toList());
    }

    /** Takes the column whose first axis the new one's follows, unless the new one's shape is fixed. */
    public static Source of(Source parent, Column column, double value, @Nullable String lengthOf) {
        String refused = "cannot add the constant column " + column + " to " + parent.name() + ": ";
        if (!column.type().isNumeric() || column.isSparse() || column.isEncoded()) {
            throw new IllegalArgumentException(refused + "it must hold plain numbers");
        }
        long bits = Elements.bitsOf(column.type(), value)
                .orElseThrow(() -> new IllegalArgumentException(refused + "it cannot hold " + value));
        if (lengthOf == null ? !column.isFixed() : !variesInLength(column) || column.variableAxes() > 1) {
            throw new IllegalArgumentException(refused
                    + "give it a fixed shape, or let only its first axis vary and name the column that has its length");
        }
        int model = lengthOf == null ? 0 : parent.schema().indexOf(lengthOf, parent.name());
        if (lengthOf != null && !variesInLength(parent.schema().column(model))) {
            throw new IllegalArgumentException(refused + "the first axis of \"" + lengthOf + "\" does not vary");
        }
        return new Constant(parent, column, bits, model);
    }

    @Override
    Source over(Source earlier) {
        return new Constant(earlier, added, bits, lengthOf);
    }

    @Override
    int parentColumn(int column) {
        return column == index ? lengthOf : column;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf("constant")
                .add(added.toString())
                .add(bits)
                .add(lengthOf)
                .value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        if (column != index) {
            parent.locate(column, spans, from, to);
            return;
        }
        Spans lengths = added.isFixed() ? null : lengths(spans, from, to);
        long sampleBytes = (long) added.fixedElements() * added.type().bytes();
        for (int entry = from; entry < to; entry++) {
            int length = 1;
            if (lengths != null) {
                length = lengths.size(entry - from, 0);
                spans.setSize(entry, 0, length);
            }
            spans.place(entry, atLeast(length * sampleBytes), 0);
        }
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return column == index || other == index ? OptionalInt.empty() : super.distance(column, other);
    }

    @Override
    public Optional<Statistics> statistics(int column) throws IOException {
        return column == index ? Optional.empty() : super.statistics(column);
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        return column == index ? Optional.empty() : super.statistics(column, chunk);
    }

    @Override
    public boolean marksMissing(int column) {
        return column != index && super.marksMissing(column);
    }

    @Override
    public void origins(int column, ObjIntConsumer<Source> origins) {
        if (column == index) {
            origins.accept(this, column);
        } else {
            super.origins(column, origins);
        }
    }

    private static boolean variesInLength(Column column) {
        return column.rank() > 0 && column.size(0) == Column.VARIABLE;
    }

    private Spans lengths(Spans spans, int from, int to) throws IOException {
        Spans lengths = spans.state(this) instanceof Spans kept
                ? kept
                : spans.keep(this, Spans.sizesOf(parent.schema().column(lengthOf)));
        lengths.load(parent, lengthOf, spans.ids(), from, to - from);
        return lengths;
    }

    /** Returns enough elements for a value, unless it is past the limit, which placing it then reports. */
    private UnsafeBuffer atLeast(long bytes) {
        UnsafeBuffer known = elements;
        if (known.capacity() < bytes && bytes <= Limits.RECORD_BYTES) {
            Destination room =
                    new Destination().wrap(DirectMemory.allocate((int) Math.min(2 * bytes, Limits.RECORD_BYTES)));
            room.fill(added.type(), 0, room.capacity(added.type()), bits);
            known = room.bytes();
            elements = known;
        }
        return known;
    }
}
