package io.millrace.internal.schedule;

import io.millrace.internal.order.AliasTable;
import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.FileOrder;
import io.millrace.internal.plan.Batching;
import io.millrace.internal.scan.Lengths;
import io.millrace.internal.scan.Ranges;
import io.millrace.internal.view.Growth;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A run's datasets, now and before appends. Whatever takes a pass over one is worked out once. */
public final class Corpus {
    static final String SAMPLING = "sampling";
    private final List<Source> sources;
    private final Source whole;
    private final @Nullable Sampling sampling;
    private final Batching batching;
    private final Map<List<Integer>, List<Source>> states = new HashMap<>();
    private final Map<List<Source>, Map<String, String>> descriptions = new HashMap<>();
    private final Map<Shuffled, Epochs> orders = new HashMap<>();
    private final Map<Source, AliasTable> tables = new HashMap<>();
    private final Map<Source, Long> tokens = new HashMap<>();

    private record Shuffled(Source source, ShuffleRule shuffle) {}

    private interface Work<T> {
        T run() throws IOException;
    }

    /** Takes the datasets, their concatenation, and the batching that says how long a record is. */
    public Corpus(List<Source> sources, Source whole, @Nullable Sampling sampling, Batching batching) {
        this.sources = sources;
        this.whole = whole;
        this.sampling = sampling;
        this.batching = batching;
    }

    List<Source> sources() {
        return sources;
    }

    Source whole() {
        return whole;
    }

    boolean isSampled() {
        return sampling != null;
    }

    /** Returns the datasets as they were when a checkpoint's epoch began. */
    List<Source> asOf(SavedPlace saved) throws IOException {
        return once(states, saved.shardCounts(), () -> Growth.asOf(sources, saved.shardCounts()));
    }

    /** Returns the orders of the passes over a source. */
    Epochs epochs(Source source, ShuffleRule shuffle) throws IOException {
        return once(orders, new Shuffled(source, shuffle), () -> {
            Epochs plain = shuffle.epochs(source, batching.lengthColumn());
            return sampling == null ? plain : shuffle.sampled(plain, table(source, sampling));
        });
    }

    /** Returns the samples that a pass over a source delivers. */
    long tokens(Source source) throws IOException {
        return once(tokens, source, () -> countTokens(source));
    }

    /** Describes one state of the datasets, for a checkpoint. */
    Map<String, String> describe(List<Source> state) throws IOException {
        return once(descriptions, state, () -> {
            Map<String, String> described = Setup.ofData(state);
            if (sampling != null) {
                Fingerprint hash = new Fingerprint();
                for (Source source : state) {
                    hash.add(table(source, sampling).hash());
                }
                described.put(
                        SAMPLING,
                        sampling + ", with fingerprint " + HexFormat.of().toHexDigits(hash.value()));
            }
            return described;
        });
    }

    private AliasTable table(Source source, Sampling rule) throws IOException {
        return once(tables, source, () -> rule.table(source));
    }

    private long countTokens(Source source) throws IOException {
        Supplier<Ranges.Work<Long>> counting = () -> {
            Lengths lengths = new Lengths(source, batching.lengthColumn());
            long[] ids = new long[Ranges.RECORDS];
            return (from, to) -> {
                int count = (int) (to - from);
                new FileOrder(to).fill(from, 1, count, ids);
                int[] each = lengths.of(ids, 0, count);
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    sum += batching.samples(Math.min(each[i], batching.maxLength()));
                }
                return sum;
            };
        };
        long[] total = {0};
        Ranges.run(source.name(), source.size(), Ranges.RECORDS, counting, sum -> total[0] += sum);
        return total[0];
    }

    private synchronized <K, V> V once(Map<K, V> known, K key, Work<V> work) throws IOException {
        V value = known.get(key);
        if (value == null) {
            value = work.run();
            known.put(key, value);
        }
        return value;
    }
}
