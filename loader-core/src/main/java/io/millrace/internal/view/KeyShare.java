package io.millrace.internal.view;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.scan.Keys;
import io.millrace.schema.Column;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import java.io.IOException;

/**
 * The records whose key falls inside, or outside, a share of all keys. A seed and a key give a number from 0 to 1, and
 * the share is that from {@code low} up to but excluding {@code high}.
 */
public record KeyShare(String column, long seed, double low, double high, boolean inside) implements Choice {
    private static final int FRACTION_BITS = 53;

    /** Returns the filter over a source, whose column must hold one number or string in each record. */
    public Source over(Source source) throws IOException {
        Column key = source.schema().column(source.schema().indexOf(column, source.name()));
        if (key.isSparse() || key.variableAxes() > 0 || key.fixedElements() != 1) {
            throw new IllegalArgumentException("column \"" + column + "\" of " + source.name() + " is "
                    + key.signature() + "; a key needs one number or text in each record");
        }
        return Filter.of(source, this);
    }

    @Override
    public Criterion.Matcher within(Source source, int chunk) {
        int index = source.schema().indexOf(column);
        boolean hasMissing = source.marksMissing(index);
        return Criterion.reading(index, (spans, entry) -> holds(Keys.hash(spans, entry, hasMissing)));
    }

    @Override
    public long fingerprint() {
        return new Fingerprint()
                .add(toString())
                .add(seed)
                .add(Double.doubleToLongBits(low))
                .add(Double.doubleToLongBits(high))
                .value();
    }

    @Override
    public String toString() {
        return (inside ? "validation" : "train") + " by " + column;
    }

    @SuppressWarnings("ShortCircuitBoolean") // A branch would be mispredicted.
    private boolean holds(long keyHash) {
        double place = (double) (Hash.of(seed, keyHash) >>> (Long.SIZE - FRACTION_BITS)) * 0x1p-53;
        return ((low <= place) & (place < high)) == inside;
    }
}
