package io.millrace.internal.schedule;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many records each dataset of a {@link Mix} gives in each epoch. Where they carry on, totals since epoch 0 are
 * rounded, in exact arithmetic, so remainders carry over and no total ever falls. An empty dataset has the weight 0.
 */
interface Quota {
    /** Returns each dataset's draws in all epochs before this one. */
    long[] before(long epoch);

    /** Returns each dataset's draws in an epoch. */
    default long[] within(long epoch) {
        return sum(before(epoch + 1), -1, before(epoch));
    }

    /**
     * Returns the quota of a run that enters an epoch after other draws than this one's.
     *
     * @param draws those that the epoch makes from there, if not the usual ones
     */
    default Quota from(long first, long[] drawn, long @Nullable [] draws) {
        Quota usual = this;
        long[] lead = sum(drawn, -1, before(first));
        long[] laterLead = draws == null ? lead : sum(lead, 1, sum(draws, -1, within(first)));
        return new Quota() {
            @Override
            public long[] before(long epoch) {
                return sum(usual.before(epoch), 1, epoch > first ? laterLead : lead);
            }

            @Override
            public long[] within(long epoch) {
                return epoch == first && draws != null ? draws : usual.within(epoch);
            }
        };
    }

    /** Each epoch makes the same draws from new passes, and what it leaves of a pass counts as drawn. */
    static Quota ofNewPasses(long[] sizes, long[] draws) {
        return new Quota() {
            @Override
            public long[] before(long epoch) {
                return IntStream.range(0, sizes.length)
                        .mapToLong(i -> sizes[i] == 0
                                ? 0
                                : Math.multiplyExact(epoch, (draws[i] + sizes[i] - 1) / sizes[i] * sizes[i]))
                        .toArray();
            }

            @Override
            public long[] within(long epoch) {
                return draws;
            }
        };
    }

    /** Each dataset in turn takes its share of what those before it left, so every epoch has exactly so many records. */
    static Quota ofRecords(long records, List<BigDecimal> weights) {
        BigDecimal total = weights.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        return epoch -> {
            long[] draws = new long[weights.size()];
            long left = Math.multiplyExact(epoch, records);
            BigDecimal weightLeft = total;
            for (int i = 0; weightLeft.signum() > 0; i++) {
                draws[i] = share(left, weights.get(i), weightLeft);
                left -= draws[i];
                weightLeft = weightLeft.subtract(weights.get(i));
            }
            return draws;
        };
    }

    /** The dataset that runs out first gives one pass in each epoch, and the others keep pace with it. */
    static Quota ofFirstToRunOut(long[] sizes, List<BigDecimal> weights) {
        int first = IntStream.range(0, sizes.length)
                .filter(i -> sizes[i] > 0)
                .reduce((a, b) ->
                        times(sizes[a], weights.get(b)).compareTo(times(sizes[b], weights.get(a))) <= 0 ? a : b)
                .orElse(-1);
        return epoch -> weights.stream()
                .mapToLong(weight ->
                        first < 0 ? 0 : share(Math.multiplyExact(epoch, sizes[first]), weight, weights.get(first)))
                .toArray();
    }

    private static long[] sum(long[] draws, int sign, long[] others) {
        return IntStream.range(0, draws.length)
                .mapToLong(i -> draws[i] + sign * others[i])
                .toArray();
    }

    private static long share(long count, BigDecimal weight, BigDecimal whole) {
        return times(count, weight).divide(whole, 0, RoundingMode.HALF_UP).longValueExact();
    }

    private static BigDecimal times(long count, BigDecimal weight) {
        return BigDecimal.valueOf(count).multiply(weight);
    }
}
