package io.millrace.internal.schedule;

import io.millrace.internal.order.AliasTable;
import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.SampledOrder;
import io.millrace.internal.plan.Batching;
import io.millrace.internal.scan.Lengths;
import io.millrace.internal.scan.Ranges;
import io.millrace.internal.view.Growth;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A run's datasets, now and before appends. Whatever takes a pass over one is worked out once. */
public final class Datasets {
    private final List<Source> sources;
    private final Source whole;
    private final @Nullable Sampling sampling;
    private final Batching batching;
    private final Map<List<Integer>, List<Source>> earlier = new HashMap<>();
    private final Map<List<Object>, Epochs> orders = new HashMap<>();
    private final Map<List<Object>, RunDescription> descriptions = new HashMap<>();
    private final Map<Source, AliasTable> tables = new HashMap<>();
    private final Map<Source, Long> tokens = new HashMap<>();

    private interface Work<T> {
        T run() throws IOException;
    }

    /** Takes the datasets, their concatenation, and the batching that says how long a record is. */
    public Datasets(List<Source> sources, Source whole, @Nullable Sampling sampling, Batching batching) {
        this.sources = sources;
        this.whole = whole;
        this.sampling = sampling;
        this.batching = batching;
    }

    List<Source> now() {
        return sources;
    }

    Source whole() {
        return whole;
    }

    @Nullable
    Sampling sampling() {
        return sampling;
    }

    /** Returns the datasets as they were when a checkpoint's epoch began. */
    List<Source> asOf(SavedRun saved) throws IOException {
        List<Integer> shardCounts = saved.description().shardCounts();
        return once(earlier, shardCounts, () -> Growth.asOf(sources, shardCounts));
    }

    /** Returns the orders of the passes over a source. */
    Epochs epochs(Source source, ShuffleRule shuffle) throws IOException {
        return once(orders, List.of(source, shuffle), () -> {
            Epochs plain = shuffle.epochs(source, batching.lengthColumn());
            return sampling == null ? plain : SampledOrder.epochs(plain, aliasTable(source), shuffle.seed());
        });
    }

    RunDescription describe(RunOptions options, List<Source> state) throws IOException {
        return once(descriptions, List.of(options, state), () -> RunDescription.of(options, this, state));
    }

    AliasTable aliasTable(Source source) throws IOException {
        return once(tables, source, () -> Objects.requireNonNull(sampling).table(source));
    }

    /** Returns the samples that a pass over each source delivers; with sampling, on average. */
    List<Long> tokens(List<Source> state) throws IOException {
        List<Long> counts = new ArrayList<>();
        for (Source source : state) {
            counts.add(once(tokens, source, () -> countTokens(source, sampling == null ? null : aliasTable(source))));
        }
        return counts;
    }

    private long countTokens(Source source, @Nullable AliasTable table) throws IOException {
        Supplier<Ranges.Work<Double>> counting = () -> {
            Lengths lengths = new Lengths(source, batching.lengthColumn());
            return (from, to) -> {
                long[] ids = LongStream.range(from, to).toArray();
                if (table == null) {
                    return sumOfSamples(lengths, ids, i -> 1);
                }
                long[] aliases = Arrays.stream(ids).map(table::alias).toArray();
                return sumOfSamples(lengths, ids, i -> table.chance(ids[i]))
                        + sumOfSamples(lengths, aliases, i -> 1 - table.chance(ids[i]));
            };
        };
        double[] total = {0};
        Ranges.run(source.name(), source.size(), Ranges.RECORDS, counting, sum -> total[0] += sum);
        return Math.round(total[0]);
    }

    private double sumOfSamples(Lengths lengths, long[] ids, IntToDoubleFunction weight) throws IOException {
        int[] each = lengths.of(ids, 0, ids.length);
        double sum = 0;
        for (int i = 0; i < ids.length; i++) {
            sum += weight.applyAsDouble(i) * (double) batching.samples(Math.min(each[i], batching.maxLength()));
        }
        return sum;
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
