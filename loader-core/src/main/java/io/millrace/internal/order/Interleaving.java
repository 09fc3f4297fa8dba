package io.millrace.internal.order;

import io.millrace.internal.hash.Hash;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Interleaves the draws of a left and a right side. The rarer side's k-th draw takes a random place within the k-th of
 * as many equal stretches, so that shares are exact over any long run yet follow no period. Immutable.
 *
 * <p>It neither divides nor branches on the data: a quotient comes from a reciprocal, and is at most one too small.
 */
final class Interleaving {
    private final long left;
    private final long total;
    private final long rare;
    // All ones if the right side is the rarer one.
    private final long rareIsRight;
    // Both are fractions of 2^63.
    private final long share;
    private final long inverse;
    // A stretch is this long, or one longer.
    private final long shortLength;
    private final long remainder;

    /** Takes the number of the left side's draws, and of all. */
    Interleaving(long left, long total) {
        this.left = left;
        this.total = total;
        rare = Math.min(left, total - left);
        rareIsRight = rare == left ? 0 : -1;
        long divisor = Math.max(rare, 1);
        share = BigInteger.valueOf(rare)
                .shiftLeft(Long.SIZE - 1)
                .divide(BigInteger.valueOf(Math.max(total, 1)))
                .longValue();
        inverse = Long.MAX_VALUE / divisor;
        shortLength = total / divisor;
        remainder = total % divisor;
    }

    boolean isOf(long otherLeft, long otherTotal) {
        return left == otherLeft && total == otherTotal;
    }

    /** Returns which of the left side's draws has an index, or the complement of which of the right side's. */
    long drawAt(long index, long key, int laneBits, int lane) {
        if (rare == 0) {
            return index ^ ~rareIsRight;
        }
        long stretch = stretchOf(index);
        long rest = index * rare - stretch * total;
        long offset = Math.multiplyHigh(rest << 1, inverse);
        rest -= offset * rare;
        long carry = isLess(rare - 1, rest);
        offset -= carry;
        rest -= rare & carry;

        long length = shortLength - isLess(rest, remainder);
        long chosen = choose(key, stretch << laneBits | lane, length);
        long isAfter = isLess(chosen, offset);
        long isCommon = isAfter | isLess(offset, chosen);
        long common = ~(index - stretch + isAfter);
        return ((common & isCommon) | (stretch & ~isCommon)) ^ rareIsRight;
    }

    /** Replaces some indexes with their {@linkplain #drawAt draws}, where there are no lanes. */
    void toDraws(long[] indexes, int from, int to, long key) {
        for (int i = from; i < to; i++) {
            indexes[i] = drawAt(indexes[i], key, 0, 0);
        }
    }

    /** Returns how many of the right side's draws come before an index. */
    long rightsBefore(long index, long key, int laneBits, int lane) {
        if (index >= total) {
            return total - left;
        }
        long draw = drawAt(index, key, laneBits, lane);
        return draw < 0 ? ~draw : index - draw;
    }

    /**
     * Marks consecutive indexes with 1 for the right side and 0 for the left, where there are no lanes, and returns
     * how many are of the right. It hashes once for each stretch.
     */
    int mark(long first, int count, long key, byte[] marks) {
        byte rareMark = (byte) -rareIsRight;
        Arrays.fill(marks, 0, count, (byte) (1 - rareMark));
        long stretch = stretchOf(first);
        long rest = first * rare - stretch * total;
        int rares = 0;
        if (rare > 0) {
            long start = -(rest / rare);
            for (rest %= rare; start < count; stretch++) {
                long isLonger = isLess(rest, remainder);
                long length = shortLength - isLonger;
                long chosen = start + choose(key, stretch, length);
                if (chosen >= 0 && chosen < count) {
                    marks[(int) chosen] = rareMark;
                    rares++;
                }
                start += length;
                rest += (rare & isLonger) - remainder;
            }
        }
        return rareIsRight == 0 ? count - rares : rares;
    }

    private long stretchOf(long index) {
        long stretch = Math.multiplyHigh(index << 1, share);
        return stretch - isLess(total - 1, index * rare - stretch * total);
    }

    private static long choose(long key, long stretch, long length) {
        return Math.multiplyHigh(Hash.of(key, stretch) >>> 1, length << 1);
    }

    /** Returns all ones or zero. */
    private static long isLess(long a, long b) {
        return (a - b) >> (Long.SIZE - 1);
    }
}
