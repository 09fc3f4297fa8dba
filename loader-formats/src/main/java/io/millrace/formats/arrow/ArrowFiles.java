package io.millrace.formats.arrow;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TableFormat;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Reads Arrow files as one dataset. A column is read in place if its bytes allow that in every file, and then has the type
 * and shape that an import would give it. The other columns are imported, and joined to those.
 */
final class ArrowFiles {
    private final String name;
    private final Request request;
    private final List<Format.Input> inputs = new ArrayList<>();
    private final List<ArrowFile> files = new ArrayList<>();
    private final List<Closeable> owned = new ArrayList<>();

    /** Gives the importer the rest of a file that is open already. */
    private record Rest(ArrowFile file) implements TableFormat {
        @Override
        public String name() {
            return ArrowFormat.NAME;
        }

        @Override
        public Match match(Path path, ByteBuffer head) {
            return Match.NO;
        }

        @Override
        public Table table(Request request, @Nullable Table first) throws IOException {
            return file.table(request, () -> {});
        }
    }

    private ArrowFiles(String name, Request request) {
        this.name = name;
        this.request = request;
    }

    static Dataset open(List<Format.Input> inputs, String name, ReadOptions options) throws IOException {
        ArrowFiles all = new ArrowFiles(name, new Request(name, inputs, options));
        try {
            for (Format.Input input : inputs) {
                all.add(input);
            }
            return all.combined();
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(all.owned);
            throw e;
        }
    }

    /** A file without rows has no say in the columns, unless there is no other. */
    private void add(Format.Input input) throws IOException {
        ArrowFile file = ArrowFile.open(request.of(input));
        owned.add(file);
        if (files.size() == 1 && files.get(0).ipc().rows() == 0) {
            files.clear();
            inputs.clear();
        }
        if (files.isEmpty() || file.ipc().rows() > 0) {
            files.add(file);
            inputs.add(new Format.Input(input.path(), new Rest(file), input.partition()));
        }
    }

    private Dataset combined() throws IOException {
        Set<String> partitions = new LinkedHashSet<>();
        inputs.forEach(input -> partitions.addAll(input.partition().keySet()));
        Set<String> names = new LinkedHashSet<>();
        files.forEach(file -> names.addAll(file.names()));
        names.addAll(partitions);
        List<String> taken = names.stream().filter(request::takes).toList();
        List<List<InPlaceColumn>> found = new ArrayList<>();
        for (String column : taken) {
            if (!partitions.contains(column)) {
                findInAll(column).ifPresent(found::add);
            }
        }
        boolean imports = found.size() < taken.size();
        if (found.isEmpty() || (imports && importsAll(found))) {
            Dataset whole = imported();
            CloseHelper.closeAll(owned);
            return whole;
        }
        List<Dataset> inPlace = new ArrayList<>();
        for (ArrowFile file : files) {
            inPlace.add(file.inPlace(
                    found.stream().map(column -> column.get(inPlace.size())).toList()));
        }
        Dataset data = inPlace.size() == 1 ? inPlace.get(0) : Dataset.concat(inPlace);
        if (imports) {
            Dataset rest = imported();
            owned.add(rest);
            data = Dataset.join(List.of(data, rest));
        } else {
            request.checkNames(names);
        }
        return ordered(data, taken).owning(owned);
    }

    /**
     * Tells whether one column's import takes the others along. A bad row must leave all columns at once. And an import can
     * write the output itself, unless that would lose what only columns in place keep.
     */
    private boolean importsAll(List<List<InPlaceColumn>> found) {
        return skipsBad()
                || (request.options().hasOutput()
                        && found.stream()
                                .map(column -> column.get(0).path())
                                .noneMatch(path ->
                                        path.isSparseOrTensor() || path.notes().isPresent()));
    }

    /** Returns where a column lies in each file, if it is the same column in all, and the one that was asked for. */
    private Optional<List<InPlaceColumn>> findInAll(String column) throws IOException {
        for (boolean keepsVariable : List.of(false, true)) {
            List<InPlaceColumn> found = new ArrayList<>();
            for (ArrowFile file : files) {
                Optional<InPlaceColumn> own = file.find(column, keepsVariable);
                if (own.isEmpty()) {
                    return Optional.empty();
                }
                found.add(own.get());
            }
            InPlaceColumn first = found.get(0);
            // No import gives sparse columns or tensors, so what differs there is left for others to refuse.
            if (first.path().isSparseOrTensor()
                    || (suits(first.column())
                            && found.stream().allMatch(other -> other.column().equals(first.column())))) {
                return Optional.of(found);
            }
        }
        return Optional.empty();
    }

    /** Numbers can be converted as they are read, but only an import parses text, reshapes, or passes over a misfit. */
    private boolean suits(Column column) {
        ElementType wanted = request.type(column.name()).orElse(column.type());
        boolean converts = wanted.isNumeric() && column.type().isNumeric() && !skipsBad();
        return (wanted == column.type() || converts)
                && request.like(column.name())
                        .map(like -> Arrays.equals(like.shape(), column.shape()))
                        .orElse(true);
    }

    private boolean skipsBad() {
        return request.options().badRecords(name).skips();
    }

    private Dataset imported() throws IOException {
        return inputs.get(0).format().open(inputs, name, request.options());
    }

    /** Puts the columns in the order of the dataset to be like, and else of the files. */
    private Dataset ordered(Dataset data, List<String> names) {
        Map<String, Integer> places = new HashMap<>();
        request.options()
                .schemaLike()
                .ifPresent(like -> like.columns().forEach(column -> places.put(column.name(), places.size())));
        names.forEach(column -> places.putIfAbsent(column, places.size()));
        List<String> own = data.schema().columns().stream().map(Column::name).toList();
        // An import may give one column for several that were expected, or several for one.
        own.forEach(column -> places.computeIfAbsent(
                column,
                absent -> names.stream()
                        .filter(expected -> expected.startsWith(column + ".") || column.startsWith(expected + "."))
                        .map(expected -> places.getOrDefault(expected, 0))
                        .findFirst()
                        .orElse(Integer.MAX_VALUE)));
        List<String> sorted = own.stream()
                .sorted(Comparator.comparing(column -> places.getOrDefault(column, 0)))
                .toList();
        return sorted.equals(own) ? data : data.select(sorted.toArray(String[]::new));
    }
}
