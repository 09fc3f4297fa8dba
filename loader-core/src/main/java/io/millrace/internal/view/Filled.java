package io.millrace.internal.view;

import io.millrace.internal.kernel.Elements;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.schema.UsageException;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/** Shows one column with a number, which may be a plain NaN, in place of its missing values. */
public final class Filled extends Rewritten {
    private final double filler;

    private Filled(Source parent, int index, double filler) {
        super(parent, index);
        this.filler = filler;
    }

    public static Source of(Source parent, String name, double filler) {
        int index = parent.schema().indexOf(name, parent.name());
        ElementType type = parent.schema().column(index).type();
        if (!parent.marksMissing(index)) {
            return Columns.all(parent);
        }
        if (type.isInteger() && Double.isNaN(filler)) {
            return of(Converted.of(parent, name, ElementType.FLOAT64), name, filler);
        }
        if (Elements.bitsOf(type, filler).isEmpty()) {
            throw new UsageException(
                    "column \"" + name + "\" of " + parent.name() + " is " + type + ", which cannot hold " + filler
                            + "; use a wider type",
                    Remedy.GIVE_TYPE);
        }
        return new Filled(parent, index, filler);
    }

    @Override
    Source over(Source earlier) {
        return new Filled(earlier, index, filler);
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf("filled")
                .add(index)
                .add(Double.doubleToLongBits(filler))
                .value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        if (Double.isNaN(filler)) {
            parent.locate(column, spans, from, to);
        } else {
            super.locate(column, spans, from, to);
        }
    }

    @Override
    public boolean marksMissing(int column) {
        return column != index && super.marksMissing(column);
    }

    @Override
    void rewrite(long id, DirectBuffer source, int at, int elements, MutableDirectBuffer room, int offset) {
        ElementType type = stored.type();
        Elements.copy(source, at, room, offset, elements * type.bytes());
        for (int left = elements, next = offset; left > 0; left--, next += type.bytes()) {
            if (Elements.isMissing(type, room, next)) {
                Elements.putDouble(type, room, next, filler);
            }
        }
    }
}
