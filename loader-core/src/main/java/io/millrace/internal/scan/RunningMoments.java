package io.millrace.internal.scan;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.schema.ElementType;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;

/**
 * Welford's running moments of some features, which stay accurate however large the mean is beside the spread. Numbers
 * go to the features in turn, and those that are not finite are left out. For one thread.
 */
public final class RunningMoments {
    private static final Arithmetic NONE = Arithmetic.none();

    private final ElementType type;
    private final Arithmetic reading;
    private final double[] counts;
    private final double[] means;
    private final double[] squaredDeviations;
    private int nextFeature;

    private RunningMoments(Source source, int column, int features) {
        type = source.schema().column(column).type();
        reading = type.isInteger() && source.marksMissing(column) ? NONE.withMissingIntegers() : NONE;
        counts = new double[features];
        means = new double[features];
        squaredDeviations = new double[features];
    }

    /** Returns the moments of some dense numeric columns, which have so many features each, in one pass. */
    public static RunningMoments[] of(Source source, int[] columns, int[] features) throws IOException {
        Supplier<RunningMoments[]> empty = () -> IntStream.range(0, columns.length)
                .mapToObj(i -> new RunningMoments(source, columns[i], features[i]))
                .toArray(RunningMoments[]::new);
        RunningMoments[] total = empty.get();
        Scan.columns(source, columns, tiles -> fitting(tiles, empty), parts -> {
            for (int i = 0; i < total.length; i++) {
                total[i].merge(parts[i]);
            }
        });
        return total;
    }

    private static Ranges.Work<RunningMoments[]> fitting(Tiles tiles, Supplier<RunningMoments[]> empty) {
        Map<ElementType, Converter> converters = new EnumMap<>(ElementType.class);
        return (from, to) -> {
            RunningMoments[] parts = empty.get();
            Tiles.Numbers[] adders =
                    Arrays.stream(parts).map(part -> part.adder(converters)).toArray(Tiles.Numbers[]::new);
            tiles.visit(from, to, (firstId, count) -> {
                for (int i = 0; i < adders.length; i++) {
                    tiles.numbers(i, count, adders[i]);
                }
            });
            return parts;
        };
    }

    private Tiles.Numbers adder(Map<ElementType, Converter> converters) {
        Converter converter = converters.computeIfAbsent(type, from -> new Converter(from, ElementType.FLOAT64, NONE));
        return (buffer, offset, elements) -> add(converter, buffer, offset, elements);
    }

    /** Adds all that others have seen, by Chan's formula. */
    private void merge(RunningMoments other) {
        for (int feature = 0; feature < means.length; feature++) {
            if (other.counts[feature] > 0) {
                double step = other.means[feature] - means[feature];
                double share = other.counts[feature] / (counts[feature] + other.counts[feature]);
                means[feature] += step * share;
                squaredDeviations[feature] += other.squaredDeviations[feature] + counts[feature] * share * step * step;
                counts[feature] += other.counts[feature];
            }
        }
    }

    public List<Double> means() {
        return Arrays.stream(means).boxed().toList();
    }

    /** Returns the population standard deviations. */
    public List<Double> deviations() {
        return IntStream.range(0, means.length)
                .mapToObj(feature -> Math.sqrt(squaredDeviations[feature] / Math.max(counts[feature], 1)))
                .toList();
    }

    private void add(Converter converter, DirectBuffer buffer, int offset, int elements) {
        for (int done = 0; done < elements; done += Converter.TILE) {
            int length = Math.min(Converter.TILE, elements - done);
            converter.load(0, buffer, offset + done * type.bytes(), length);
            converter.convert(length, reading, 0);
            add(converter.doubles(), length);
        }
    }

    private void add(double[] values, int length) {
        int feature = nextFeature;
        for (int i = 0; i < length; i++) {
            double x = values[i];
            if (Double.isFinite(x)) {
                double before = x - means[feature];
                means[feature] += before / ++counts[feature];
                squaredDeviations[feature] += before * (x - means[feature]);
            }
            feature = feature + 1 == means.length ? 0 : feature + 1;
        }
        nextFeature = feature;
    }
}
