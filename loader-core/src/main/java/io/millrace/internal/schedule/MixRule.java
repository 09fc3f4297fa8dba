package io.millrace.internal.schedule;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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

    /**
     * Returns this rule with the weights of another, if they are as many.
     *
     * @param text the other's {@link #toString}
     * @param exact its {@link #exactWeights}, if it has any
     */
    MixRule withWeights(String text, @Nullable String exact) {
        Matcher parts = TEXT.matcher(text);
        // Version 1 has no exact weights, so those that read the same are taken to be the same.
        if (!parts.matches() || (text.equals(toString()) && exact == null)) {
            return this;
        }
        List<Double> saved = Arrays.stream(
                        Objects.requireNonNullElse(exact, parts.group(1)).split(BETWEEN))
                .map(word -> SavedNumbers.number(word, Double::valueOf))
                .toList();
        return saved.size() == weights.size()
                        && saved.stream().allMatch(weight -> weight > 0 && Double.isFinite(weight))
                ? new MixRule(saved, epochRecords, parts.group(2) != null)
                : this;
    }

    static BigDecimal decimal(double weight) {
        return new BigDecimal(weight).round(MathContext.DECIMAL64);
    }
}
