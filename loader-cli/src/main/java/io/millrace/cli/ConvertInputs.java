package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.adios.BpFile;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.CloseHelper;

/** Makes one dataset of {@code convert}'s inputs, and keeps their files open until it is closed. */
final class ConvertInputs implements Closeable {
    private static final int LISTED_VARIABLES = 12;

    private final Path output;
    private final List<String> plain = new ArrayList<>();
    private final Map<String, List<String>> named = new LinkedHashMap<>();
    private final List<Dataset> opened = new ArrayList<>();

    /**
     * Takes paths and {@code NAME=FILE} pairs. A path such as {@code year=2020/a.csv} is no pair if its folder exists.
     *
     * @param output what will be written, which must be no part of an input
     */
    ConvertInputs(List<String> arguments, Path output) {
        this.output = output;
        for (String argument : arguments) {
            int split = argument.indexOf('=');
            Path path = Path.of(argument);
            if (split < 1 || argument.lastIndexOf('/', split) >= 0 || Files.exists(path.getName(0))) {
                plain.add(argument);
            } else {
                named.computeIfAbsent(argument.substring(0, split), name -> new ArrayList<>())
                        .add(argument.substring(split + 1));
            }
        }
    }

    /**
     * Opens the plain inputs as one, and those of each name, and puts the results side by side.
     *
     * @param untyped how the inputs are read
     * @param reading the options that give the columns their types
     * @param chosen the columns to keep; none stands for all
     */
    Dataset combine(ReadOptions untyped, InputOptions reading, List<String> chosen) throws IOException {
        List<Dataset> sides = new ArrayList<>();
        if (!plain.isEmpty()) {
            String[] own =
                    chosen.stream().filter(column -> !named.containsKey(column)).toArray(String[]::new);
            Dataset data = open(
                    plain,
                    reading.typed(untyped, column -> !named.containsKey(column)).withColumns(own));
            if (chosen.isEmpty() && !reading.isByRows()) {
                checkNothingIsLeftOut(data);
            }
            sides.add(data);
        }
        for (Map.Entry<String, List<String>> column : named.entrySet()) {
            ReadOptions wanted = reading.typed(ReadOptions.defaults(), column.getKey()::equals);
            List<Dataset> parts = new ArrayList<>();
            for (String file : column.getValue()) {
                parts.add(wanted.applyTo(asColumn(column.getKey(), open(List.of(file), untyped))));
            }
            sides.add(Dataset.concat(parts));
        }
        Dataset all = sides.size() == 1 ? sides.get(0) : Dataset.join(sides);
        // Looking a column up refuses a --type for one that no input has.
        ReadOptions asked = reading.typed(ReadOptions.defaults(), column -> true);
        Stream.concat(asked.types().keySet().stream(), asked.timestamps().stream())
                .filter(column -> chosen.isEmpty() || chosen.contains(column))
                .forEach(column -> all.schema().indexOf(column, all.name()));
        return ReadOptions.defaults().withColumns(chosen.toArray(String[]::new)).applyTo(all);
    }

    @Override
    public void close() {
        CloseHelper.closeAll(opened);
    }

    private Dataset open(List<String> inputs, ReadOptions options) throws IOException {
        for (Path input : Inputs.local(inputs)) {
            Format.checkNotPartOf(input, options, output);
        }
        Dataset data = Inputs.open(inputs, options);
        opened.add(data);
        return data;
    }

    private static void checkNothingIsLeftOut(Dataset data) throws DataException {
        Map<String, String> leftOut = BpFile.behind(data).map(BpFile::leftOut).orElse(Map.of());
        if (leftOut.isEmpty()) {
            return;
        }
        String reasons = leftOut.entrySet().stream()
                .limit(LISTED_VARIABLES)
                .map(variable -> '"' + variable.getKey() + "\" " + variable.getValue())
                .collect(Collectors.joining(", ", "", leftOut.size() > LISTED_VARIABLES ? ", and so on" : ""));
        throw new DataException(data.name() + " has variables that a record per step would lose: " + reasons
                + "; choose what to keep with " + (data.schema().columns().isEmpty() ? "" : "--columns A,B or ")
                + "--rows A,B, from those that `millrace inspect` lists");
    }

    private static Dataset asColumn(String name, Dataset data) {
        List<Column> columns = data.schema().columns();
        if (columns.size() != 1) {
            throw new IllegalArgumentException(name + "=FILE takes a file of one array, but " + data.name() + " has "
                    + columns.size() + " columns; give it without a name");
        }
        return data.rename(columns.get(0).name(), name);
    }
}
