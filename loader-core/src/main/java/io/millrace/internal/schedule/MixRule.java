package io.millrace.internal.schedule;

import io.millrace.schema.Limits;
import io.millrace.source.Source;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A mix's weights, and when its epochs end.
 *
 * @param epochRecords a number of records, {@link #ALL_SEEN} or {@link #FIRST_RUNS_OUT}
 * @param byTokens whether the weights are shares of the samples, and not of the records
 */
public record MixRule(List<Double> weights, long epochRecords, boolean byTokens) {
    public static final long ALL_SEEN = -1;
    public static final long FIRST_RUNS_OUT = -2;

    private static final String BETWEEN = " : ";
    private static final String BY_TOKENS = " by tokens";
    private static final Pattern TEXT = Pattern.compile("([\\d.: ]+)(" + BY_TOKENS + ")? until .*");

    /** Returns the weights and the rule for the end of an epoch. */
    @Override
    public String toString() {
        String end = epochRecords == ALL_SEEN
                ? "all are seen"
                : epochRecords == FIRST_RUNS_OUT ? "the first runs out" : epochRecords + " records";
        // Double.toString differs between JDKs for a few numbers, and checkpoints compare this text.
        return weights.stream()
                .map(weight -> decimal(weight).stripTrailingZeros().toPlainString())
                .collect(Collectors.joining(BETWEEN, "", (byTokens ? BY_TOKENS : "") + " until " + end));
    }

    /** Returns the weights in full, if {@link #toString} rounds one. The last bit can decide a draw. */
    Optional<String> exactWeights() {
        return weights.stream().allMatch(weight -> decimal(weight).doubleValue() == weight)
                ? Optional.empty()
                : Optional.of(weights.stream().map(Double::toHexString).collect(Collectors.joining(BETWEEN)));
    }

    /** Returns this rule with the weights of a checkpoint's setup, if it has others that are as many. */
    MixRule asIn(Map<String, String> setup) {
        String text = setup.getOrDefault(Setup.MIX, "");
        Matcher parts = TEXT.matcher(text);
        // Version 1 has no exact weights, so those that read the same are taken to be the same.
        if (!parts.matches() || (text.equals(toString()) && !setup.containsKey(Setup.EXACT_WEIGHTS))) {
            return this;
        }
        List<Double> saved = Arrays.stream(
                        setup.getOrDefault(Setup.EXACT_WEIGHTS, parts.group(1)).split(BETWEEN))
                .map(Double::valueOf)
                .toList();
        return saved.size() == weights.size()
                        && saved.stream().allMatch(weight -> weight > 0 && Double.isFinite(weight))
                ? new MixRule(saved, epochRecords, parts.group(2) != null)
                : this;
    }

    /** Returns the rule with weights that are shares of the records. */
    MixRule inRecords(Corpus corpus, List<Source> sources) throws IOException {
        if (!byTokens) {
            return this;
        }
        List<Double> shares = new ArrayList<>();
        for (Source source : sources) {
            long tokens = corpus.tokens(source);
            if (tokens == 0 && source.size() > 0) {
                throw new IllegalArgumentException(
                        source.name() + " delivers no tokens, so it cannot have a share of them; leave it out");
            }
            double weight = weights.get(shares.size());
            shares.add(tokens == 0 ? weight : weight * (double) source.size() / (double) tokens);
        }
        return new MixRule(shares, epochRecords, false);
    }

    boolean carriesOn() {
        return epochRecords != ALL_SEEN;
    }

    /** Takes the datasets' sizes, present or earlier. */
    Quota quota(long[] sizes) {
        long[] draws = draws(sizes, sizes, epochRecords);
        if (epochRecords == ALL_SEEN) {
            return Quota.ofNewPasses(sizes, draws);
        }
        return epochRecords > 0
                ? Quota.ofRecords(epochRecords, decimals(sizes))
                : Quota.ofFirstToRunOut(sizes, decimals(sizes));
    }

    /**
     * Returns each dataset's draws in the rest of an epoch.
     *
     * @param due how many draws complete each dataset's first pass of the epoch
     * @param records how many remain, if the epoch ends after a number of them
     */
    List<Long> rest(long[] sizes, List<Long> due, long records) {
        long[] draws = epochRecords > 0
                ? Quota.ofRecords(records, decimals(sizes)).within(0)
                : draws(sizes, due.stream().mapToLong(Long::longValue).toArray(), records);
        return Arrays.stream(draws).boxed().toList();
    }

    private List<BigDecimal> decimals(long[] sizes) {
        return IntStream.range(0, sizes.length)
                .mapToObj(i -> sizes[i] == 0 ? BigDecimal.ZERO : decimal(weights.get(i)))
                .toList();
    }

    /** Returns each dataset's draws until an epoch ends, rounded, and refuses an epoch that is too long. */
    private long[] draws(long[] sizes, long[] due, long records) {
        int[] filled =
                IntStream.range(0, sizes.length).filter(i -> sizes[i] > 0).toArray();
        double totalWeight = 0;
        for (int i : filled) {
            totalWeight += weights.get(i);
        }
        var drawsPerWeight = Arrays.stream(filled)
                .mapToDouble(i -> (double) due[i] / weights.get(i))
                .summaryStatistics();
        double scale = epochRecords == ALL_SEEN
                ? drawsPerWeight.getMax()
                : epochRecords == FIRST_RUNS_OUT ? drawsPerWeight.getMin() : (double) records / totalWeight;
        if (filled.length > 0 && scale * totalWeight > (double) Limits.RECORDS) {
            throw new IllegalArgumentException("an epoch of the mix " + this + " would pass the limit of 2^43 records;"
                    + " end it sooner with until()");
        }
        return IntStream.range(0, sizes.length)
                .mapToLong(i -> sizes[i] == 0 ? 0 : Math.round(scale * weights.get(i)))
                .toArray();
    }

    private static BigDecimal decimal(double weight) {
        return new BigDecimal(weight).round(MathContext.DECIMAL64);
    }
}
