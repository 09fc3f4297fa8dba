package io.millrace.internal.plan;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How an order is cut into global batches.
 *
 * @param batchSize the records in a batch; with a budget, at most so many; when packing, the rows
 * @param maxSamples the budget of samples, or 0
 * @param bucketing whether a budget groups records of like length
 * @param rowLength the samples in a packed row, or 0
 * @param separated whether a separator follows each packed record
 * @param overlong what becomes of a record that is longer than a packed row
 * @param poolSize the positions that are bucketed or packed together, or 0 for the default
 * @param lengthColumn the column that gives a record's length, or null for the default
 * @param maxLength the length at which sequences are truncated
 */
public record Batching(
        int batchSize,
        boolean dropLast,
        long maxSamples,
        boolean bucketing,
        int rowLength,
        boolean separated,
        Overlong overlong,
        int poolSize,
        @Nullable String lengthColumn,
        int maxLength) {

    /** The most that a batch size, a row length or a pool size can be. */
    public static final int MAX_SIZE = 1 << 24;

    private static final int MIN_DEFAULT_POOL = 1 << 15;
    private static final int MAX_DEFAULT_POOL = 1 << 20;
    private static final String BATCH_SIZE = "batch size";
    private static final String MAX_SAMPLES = "max samples";
    private static final String POOL_SIZE = "pool size";
    private static final String ANY = "any";
    private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,18})(,.*)?");

    /** What becomes of a record that is longer than a packed row. */
    public enum Overlong {
        CUT,
        TRUNCATE,
        DROP
    }

    /** Tells whether an entry of {@link #describe} is one that a resumed run may change. */
    public static boolean isSize(String key) {
        return key.equals(BATCH_SIZE) || key.equals(MAX_SAMPLES) || key.equals(POOL_SIZE);
    }

    /** Returns this batching with the sizes that {@link #describe} gave for another, where it has the like. */
    public Batching withSizesOf(Map<String, String> options) {
        Batching other = new Batching(
                maxSamples > 0 && ANY.equals(options.get(BATCH_SIZE))
                        ? Integer.MAX_VALUE
                        : (int) size(options.get(BATCH_SIZE), MAX_SIZE, batchSize),
                dropLast,
                maxSamples > 0 ? size(options.get(MAX_SAMPLES), Long.MAX_VALUE, maxSamples) : 0,
                bucketing,
                rowLength,
                separated,
                overlong,
                (int) size(options.get(POOL_SIZE), MAX_SIZE, poolSize),
                lengthColumn,
                maxLength);
        return other.describe().equals(describe()) ? this : other;
    }

    /** Returns how many samples a record gives, separator included, if it has this length after truncation. */
    public long samples(int length) {
        if (!isOverlong(length)) {
            return withSeparator(length);
        }
        return switch (overlong) {
            case CUT -> withSeparator(length);
            case TRUNCATE -> rowLength;
            case DROP -> 0;
        };
    }

    /** Returns how many entries of batches a record gives. */
    int pieces(int length) {
        return isOverlong(length) ? (int) ((samples(length) + rowLength - 1) / rowLength) : 1;
    }

    boolean isOverlong(int length) {
        return isPacked() && withSeparator(length) > rowLength;
    }

    public boolean isPacked() {
        return rowLength > 0;
    }

    public boolean isPooled() {
        return isPacked() || maxSamples > 0;
    }

    /** Returns the pool's size. The default holds enough batches for each to find records of like length. */
    public int positionsInPool() {
        if (poolSize > 0) {
            return poolSize;
        }
        long samples = Math.min(isPacked() ? (long) batchSize * rowLength : maxSamples, MAX_DEFAULT_POOL);
        int size = (int) Math.max(MIN_DEFAULT_POOL, Math.min((isPacked() ? 2 : 8) * samples, MAX_DEFAULT_POOL));
        // Truncated records may fill a row each, and their pool must still make whole batches.
        return overlong == Overlong.TRUNCATE ? size + Math.floorMod(-size, batchSize) : size;
    }

    /** Returns how many positions of the order one step may draw on. The last pool can be almost twice the size. */
    public long positionsInStep() {
        return isPooled() ? 3L * positionsInPool() : batchSize;
    }

    /** Names all that decides the global batches, for checkpoints. */
    public Map<String, String> describe() {
        Map<String, String> options = new LinkedHashMap<>();
        options.put(BATCH_SIZE, batchSize == Integer.MAX_VALUE ? ANY : Integer.toString(batchSize));
        options.put("drop last", Boolean.toString(dropLast));
        if (maxSamples > 0) {
            options.put(MAX_SAMPLES, maxSamples + (bucketing ? ", bucketed" : ", in order"));
        }
        if (isPacked()) {
            options.put("packing", "rows of " + rowLength + (separated ? ", separated" : ""));
        }
        if (overlong != Overlong.CUT) {
            options.put("overlong records", overlong.name().toLowerCase(Locale.ROOT));
        }
        if (isPooled()) {
            options.put(POOL_SIZE, Integer.toString(positionsInPool()));
        }
        if (lengthColumn != null) {
            options.put("length of", lengthColumn);
        }
        if (maxLength < Integer.MAX_VALUE) {
            options.put("truncate", Integer.toString(maxLength));
        }
        return options;
    }

    private long withSeparator(int length) {
        return (long) length + (separated ? 1 : 0);
    }

    private static long size(@Nullable String text, long max, long otherwise) {
        Matcher parts = SIZE.matcher(String.valueOf(text));
        return parts.matches() && Long.compareUnsigned(Long.parseUnsignedLong(parts.group(1)), max) <= 0
                ? Long.parseLong(parts.group(1))
                : otherwise;
    }
}
