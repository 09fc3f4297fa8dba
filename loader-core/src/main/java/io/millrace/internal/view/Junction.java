package io.millrace.internal.view;

import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.BitSet;
import java.util.regex.Matcher;

/** Two criteria, of which both or either must be met. */
public record Junction(Criterion left, boolean both, Criterion right) implements Criterion {
    @Override
    public Matcher within(Source source, int chunk) throws IOException {
        Matcher one = left.within(source, chunk);
        Matcher other = right.within(source, chunk);
        Matcher decisive = both ? Matcher.NONE : Matcher.ALL;
        if (one.equals(decisive) || other.equals(decisive)) {
            return decisive;
        }
        if (one.equals(other)) {
            return one;
        }
        return (first, count) -> {
            BitSet matches = one.match(first, count);
            if (both) {
                matches.and(other.match(first, count));
            } else {
                matches.or(other.match(first, count));
            }
            return matches;
        };
    }

    @Override
    public long fingerprint() {
        return new Fingerprint()
                .add(left.fingerprint())
                .add(both ? "and" : "or")
                .add(right.fingerprint())
                .value();
    }
}
