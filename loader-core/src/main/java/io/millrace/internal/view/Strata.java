package io.millrace.internal.view;

import io.millrace.internal.order.Hash;

/**
 * Draws a share of up to a half from the ids 0, 1, 2 and so on, by arithmetic alone. The line of ids is cut into strata
 * of {@code 1 / share}, and one id is drawn from each. The draw does not depend on where the ids end.
 *
 * <p>An id that straddles two strata goes to one of them at random, and has the chance {@code share} in either. The ids
 * wholly inside split what chance is left, which comes to {@code share} each on average.
 */
final class Strata {
    private final double length;
    private final long key;
    private final double threshold;

    Strata(double share, long seed) {
        length = 1 / share;
        key = Hash.of(seed, 0);
        threshold = (double) (Hash.of(seed, 1) >>> 11) * 0x1p-53;
    }

    /** Returns the id drawn from a stratum. */
    long drawn(long stratum) {
        long start = start(stratum);
        long end = start(stratum + 1);
        long firstInside = (long) Math.ceil(edge(stratum));
        long endInside = (long) edge(stratum + 1);
        double draw = (double) (Hash.of(key, stratum) >>> 11) * 0x1p-53 * length;
        long straddling = firstInside - start + end - endInside;
        if (draw < (double) straddling) {
            return start < firstInside && draw < 1 ? start : endInside;
        }
        double rest = (draw - (double) straddling) / (length - (double) straddling);
        return Math.min(firstInside + (long) (rest * (double) (endInside - firstInside)), endInside - 1);
    }

    /** Returns the id that comes after {@code index} others that were not drawn. */
    long undrawn(long index) {
        long stratum = (long) ((double) index / (length - 1));
        while (start(stratum) - stratum > index) {
            stratum--;
        }
        while (start(stratum + 1) - (stratum + 1) <= index) {
            stratum++;
        }
        long id = index + stratum;
        return id + ((drawn(stratum) - 1 - id) >>> (Long.SIZE - 1)); // steps over the drawn one, with no branch
    }

    /** Returns how many ids below {@code end} are drawn. */
    long drawnBelow(long end) {
        long count = Math.max((long) ((double) end / length) - 2, 0);
        while (drawn(count) < end) {
            count++;
        }
        return count;
    }

    private double edge(long stratum) {
        return (double) stratum * length;
    }

    private long start(long stratum) {
        double edge = edge(stratum);
        long whole = (long) edge;
        return edge - (double) whole > threshold ? whole + 1 : whole;
    }
}
