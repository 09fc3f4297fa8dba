package io.millrace.internal.view;

import io.millrace.schema.Column;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;

/** A text column's being, or not being, a given string. */
final class TextEquality implements Criterion {
    private final int column;
    private final boolean equal;
    private final byte[] text;

    TextEquality(int index, Column column, Relation relation, String value) {
        if (relation != Relation.EQUAL && relation != Relation.UNEQUAL) {
            throw new IllegalArgumentException("column \"" + column.name() + "\" is text, so compare it with = or !=");
        }
        this.column = index;
        equal = relation == Relation.EQUAL;
        text = value.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public Matcher within(Source source, int chunk) {
        return Criterion.reading(source, column, (spans, entry) -> holdsText(spans, entry) == equal);
    }

    @Override
    public long fingerprint() {
        return new Fingerprint()
                .add(column)
                .add(equal ? "=" : "!=")
                .add(ByteBuffer.wrap(text))
                .value();
    }

    private boolean holdsText(Spans spans, int entry) {
        boolean same = spans.byteLength(entry) == text.length;
        for (int i = 0; same && i < text.length; i++) {
            same = spans.buffer(entry).getByte(spans.offset(entry) + i) == text[i];
        }
        return same;
    }
}
