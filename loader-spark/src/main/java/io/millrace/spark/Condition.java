package io.millrace.spark;

import io.millrace.schema.Statistics;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;

/** A filter as far as statistics can judge it. It may pass records that have no match, but never fails any that do. */
sealed interface Condition extends Serializable {
    Condition UNKNOWN = new All(List.of());

    /** Tells whether some record may match, given the statistics of each scalar column. */
    boolean mayMatch(Function<String, Statistics> statistics);

    record All(List<Condition> parts) implements Condition {
        @Override
        public boolean mayMatch(Function<String, Statistics> statistics) {
            return parts.stream().allMatch(part -> part.mayMatch(statistics));
        }
    }

    record Any(List<Condition> parts) implements Condition {
        @Override
        public boolean mayMatch(Function<String, Statistics> statistics) {
            return parts.stream().anyMatch(part -> part.mayMatch(statistics));
        }
    }

    /** For a column that marks missing values. All its NaNs are null, also those that a chunk did not count so. */
    record IsNull(String column) implements Condition {
        @Override
        public boolean mayMatch(Function<String, Statistics> statistics) {
            return statistics.apply(column).nonFinite() > 0;
        }
    }

    /**
     * Matches values that are not null and lie on certain sides of a number, in Spark's order: NaN equals itself and is
     * above everything else.
     *
     * @param sides any of {@link #BELOW}, {@link #EQUAL} and {@link #ABOVE}
     * @param number a {@code Double}, a {@code Long} or a {@code BigDecimal}
     */
    record Compare(String column, int sides, Number number) implements Condition {
        static final int BELOW = 1;
        static final int EQUAL = 2;
        static final int ABOVE = 4;
        static final int ANYWHERE = BELOW | EQUAL | ABOVE;

        @Override
        public boolean mayMatch(Function<String, Statistics> statistics) {
            Statistics values = statistics.apply(column);
            Number min = values.min();
            Number max = values.max();
            int possible = 0;
            if (min != null && max != null) {
                int low = compare(min);
                int high = compare(max);
                possible = (low < 0 ? BELOW : 0) | (low <= 0 && high >= 0 ? EQUAL : 0) | (high > 0 ? ABOVE : 0);
            }
            if (values.nonFinite() > values.missing()) { // NaN or either infinity
                possible |= isFinite() ? BELOW | ABOVE : ANYWHERE;
            }
            return (possible & sides) != 0;
        }

        private boolean isFinite() {
            return Double.isFinite(number.doubleValue());
        }

        private int compare(Number finite) {
            if (isFinite()) {
                return exact(finite).compareTo(exact(number));
            }
            return number.doubleValue() < 0 ? 1 : -1;
        }

        private static BigDecimal exact(Number value) {
            if (value instanceof BigDecimal decimal) {
                return decimal;
            }
            if (value instanceof BigInteger big) {
                return new BigDecimal(big);
            }
            return value instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(value.doubleValue());
        }
    }
}
