package io.millrace.internal.view;

import io.millrace.schema.Column;
import io.millrace.schema.Remedy;
import io.millrace.schema.TimeUnits;
import io.millrace.schema.UsageException;
import io.millrace.source.Fingerprint;
import io.millrace.source.Spans;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** A text column's being, or not being, one of some strings. */
final class TextSet implements Criterion {
    private final int column;
    private final boolean inside;
    // Sorted by length, and then by signed bytes.
    private final byte[][] texts;

    private TextSet(int column, boolean inside, byte[]... texts) {
        this.column = column;
        this.inside = inside;
        this.texts = texts;
    }

    static TextSet of(int index, Column column, Relation relation, String value) {
        if (relation != Relation.EQUAL && relation != Relation.UNEQUAL) {
            String fault = "column \"" + column.name() + "\" is text, so compare it with = or !=";
            throw TimeUnits.Time.parse(value).isPresent()
                    ? new UsageException(fault + "; if it holds times, " + Remedy.READ_AS_TIME, Remedy.READ_AS_TIME)
                    : new IllegalArgumentException(fault);
        }
        return new TextSet(index, relation == Relation.EQUAL, value.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public int column() {
        return column;
    }

    @Override
    public boolean inside() {
        return inside;
    }

    @Override
    public Criterion with(List<Criterion> others) {
        byte[][] all = Stream.concat(Stream.of(this), others.stream().map(TextSet.class::cast))
                .flatMap(set -> Stream.of(set.texts))
                .sorted(Comparator.<byte[]>comparingInt(text -> text.length).thenComparing(Arrays::compare))
                .toArray(byte[][]::new);
        return new TextSet(column, inside, all);
    }

    @Override
    public Matcher within(Formula.Known known) {
        return Criterion.reading(column, (spans, entry) -> contains(spans, entry) == inside);
    }

    @Override
    public long fingerprint() {
        return new Fingerprint()
                .add(column)
                .add(inside ? "=" : "!=")
                .add(ByteBuffer.wrap(texts[0]))
                .value();
    }

    private boolean contains(Spans spans, int entry) {
        int low = 0;
        int high = texts.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = compare(spans, entry, texts[middle]);
            if (order == 0) {
                return true;
            } else if (order < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return false;
    }

    private static int compare(Spans spans, int entry, byte[] text) {
        int order = spans.byteLength(entry) - text.length;
        for (int i = 0; order == 0 && i < text.length; i++) {
            order = spans.buffer(entry).getByte(spans.offset(entry) + i) - text[i];
        }
        return order;
    }
}
