package io.millrace;

import io.millrace.internal.assembly.Moments;
import io.millrace.schema.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The means and standard deviations of some columns, for {@link Field#standardize}. Fit it on the training data and use
 * it for every other file. NaN and infinities are left out, and a constant feature is only centred. Immutable.
 */
public final class Standardizer {
    private static final String KIND = "standardizer";
    private static final String PER_CHANNEL = "per channel: ";
    private static final String PER_FEATURE = "per feature: ";

    private final Map<String, Moments> columns;

    /** Welford's running moments of one column, which stay accurate however large the mean is beside the spread. */
    private static final class Fit {
        final int column;
        final double[] counts;
        final double[] means;
        final double[] squaredDeviations;
        double[] values = {};

        Fit(Dataset data, String name, boolean perChannel) {
            column = data.schema().indexOf(name, data.name());
            Column described = data.schema().column(column);
            if (described.isSparse() || !described.type().isNumeric()) {
                throw new IllegalArgumentException("only dense numbers can be standardized, not " + described);
            }
            counts = new double[Moments.features(described, perChannel)];
            means = new double[counts.length];
            squaredDeviations = new double[counts.length];
        }

        void add(Value value) {
            if (values.length < value.count()) {
                values = new double[value.count()];
            }
            if (value.count() == 1) {
                values[0] = value.getDouble(0);
            } else {
                value.copyTo(values, 0);
            }
            for (int first = 0; first < value.count(); first += means.length) {
                for (int feature = 0; feature < means.length; feature++) {
                    double x = values[first + feature];
                    if (Double.isFinite(x)) {
                        double before = x - means[feature];
                        means[feature] += before / ++counts[feature];
                        squaredDeviations[feature] += before * (x - means[feature]);
                    }
                }
            }
        }

        Moments finish(boolean perChannel) {
            return new Moments(
                    perChannel,
                    Arrays.stream(means).boxed().toList(),
                    IntStream.range(0, means.length)
                            .mapToObj(feature -> Math.sqrt(squaredDeviations[feature] / Math.max(counts[feature], 1)))
                            .toList());
        }
    }

    private Standardizer(Map<String, Moments> columns) {
        this.columns = columns;
    }

    /** Fits, in one pass, each element of the columns; for a sequence, each element of a sample. */
    public static Standardizer perFeature(Dataset data, String... columns) throws IOException {
        return fit(data, columns, false);
    }

    /** Fits, in one pass, each place on the columns' last axis. */
    public static Standardizer perChannel(Dataset data, String... columns) throws IOException {
        return fit(data, columns, true);
    }

    public static Standardizer load(Path path) throws IOException {
        return SavedText.load(path, text -> {
            List<String> lines = SavedText.parse(KIND, text);
            Map<String, Moments> columns = new LinkedHashMap<>();
            for (int at = 0; at < lines.size(); at += 3) {
                String title = lines.get(at);
                columns.put(
                        title.substring(PER_CHANNEL.length()),
                        new Moments(
                                title.startsWith(PER_CHANNEL), numbers(lines.get(at + 1)), numbers(lines.get(at + 2))));
            }
            return new Standardizer(columns);
        });
    }

    public List<Double> means(String column) {
        return moments(column).means();
    }

    /** Returns the population standard deviations. */
    public List<Double> deviations(String column) {
        return moments(column).deviations();
    }

    /** Writes readable text, replacing the file atomically. */
    public void save(Path path) throws IOException {
        List<String> lines = new ArrayList<>();
        columns.forEach((name, moments) -> {
            lines.add((moments.perChannel() ? PER_CHANNEL : PER_FEATURE) + name);
            lines.add(line("means:", moments.means()));
            lines.add(line("deviations:", moments.deviations()));
        });
        SavedText.save(path, SavedText.format(KIND, lines));
    }

    Moments moments(String column) {
        Moments moments = columns.get(column);
        if (moments == null) {
            throw new IllegalArgumentException(
                    "the standardizer was fitted on " + columns.keySet() + ", not on column \"" + column + "\"");
        }
        return moments;
    }

    private static Standardizer fit(Dataset data, String[] names, boolean perChannel) throws IOException {
        if (data.size() == 0) {
            throw new IllegalArgumentException(
                    "cannot fit a standardizer on " + data.name() + ", which has no records");
        }
        Fit[] fits = Arrays.stream(names)
                .map(name -> new Fit(data, name, perChannel))
                .toArray(Fit[]::new);
        Pass.over(data, cursor -> {
            for (Fit fit : fits) {
                fit.add(cursor.value(fit.column));
            }
        });
        Map<String, Moments> columns = new LinkedHashMap<>();
        for (int i = 0; i < names.length; i++) {
            columns.put(names[i], fits[i].finish(perChannel));
        }
        return new Standardizer(columns);
    }

    private static String line(String title, List<Double> numbers) {
        return numbers.stream().map(number -> " " + number).collect(Collectors.joining("", title, ""));
    }

    private static List<Double> numbers(String line) {
        return Arrays.stream(line.split(" ", -1)).skip(1).map(Double::valueOf).toList();
    }
}
