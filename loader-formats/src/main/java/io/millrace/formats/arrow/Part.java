package io.millrace.formats.arrow;

import io.millrace.Dataset;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowSchema;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One open file of a dataset: its columns, and which of them are read in place. */
final class Part implements Closeable {
    private final IpcFile file;
    private final Meanings meanings;
    private final Map<String, Route> routes = new LinkedHashMap<>();

    private final Set<List<Integer>> elsewhere = new HashSet<>();
    private final Notes notes;
    private @Nullable Placement nominalLengths;

    private Part(IpcFile file, Request request) throws IOException {
        this.file = file;
        meanings = new Meanings(file.schema(), request);
        notes = Notes.in(file.schema().metadata());
        Set<String> taken = new HashSet<>();
        for (Route route : Route.all(file.schema(), each -> Placement.isWhole(each) || ImportedColumn.isVector(each))) {
            String name = meanings.name(route);
            Optional<Placement> lengths =
                    notes.isNominalLengths(name) ? Placement.of(file, route, meanings, false) : Optional.empty();
            if (lengths.isPresent() && lengths.get().column().signature().equals("int32")) {
                nominalLengths = lengths.get();
            } else {
                if (request.takes(name)) {
                    request.checkNew(taken, name);
                }
                routes.put(name, route);
            }
        }
    }

    static Part open(Path path, Request request) throws IOException {
        IpcFile file = IpcFile.open(
                path,
                request.options(),
                schema -> chosen(schema, request.options().columns()));
        try {
            return explained(path, () -> new Part(Tensors.unfolded(file), request));
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    boolean isEmpty() {
        return file.batches().isEmpty();
    }

    /** Returns the names of its columns, in their order. */
    Set<String> names() {
        return routes.keySet();
    }

    /** Returns where a column lies, if the file has it and its bytes allow reading it in place. */
    Optional<Placement> find(String column, boolean keepsVariable) throws IOException {
        Route route = routes.get(column);
        return route == null
                ? Optional.empty()
                : explained(file.path(), () -> Placement.of(file, route, meanings, keepsVariable));
    }

    /** Returns some columns as they lie, and leaves them out of its {@link #table}. Closing this part closes them. */
    Dataset inPlace(List<Placement> placed) throws IOException {
        Dataset data = explained(
                file.path(), () -> Dataset.of(new ArrowSource(file, placed, nominalLengths, notes.attributes())));
        for (Placement placement : placed) {
            elsewhere.add(placement.route().turns());
            if (placement.column().type() == ElementType.FLOAT32
                    && Notes.in(placement.route().top().metadata()).isBfloat16()) {
                data = data.withType(placement.column().name(), ElementType.BFLOAT16);
            }
        }
        if (nominalLengths != null) {
            elsewhere.add(nominalLengths.route().turns());
        }
        return data;
    }

    /** Returns a pass over the other columns, which closes something when it is closed. */
    Table table(Request request, Closeable owned) throws IOException {
        return explained(
                file.path(),
                () -> new ArrowTable(file, meanings, route -> elsewhere.contains(route.turns()), request, owned));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private interface Step<T> {
        T run() throws IOException;
    }

    /** Words what a file says that no column can be, such as a shape past a limit. */
    private static <T> T explained(Path path, Step<T> step) throws IOException {
        try {
            return step.run();
        } catch (IllegalArgumentException e) {
            throw new DataException(
                    path + ": " + e.getMessage() + "; if the file is damaged, restore it from a copy", e);
        }
    }

    /** Leaves out the fields that hold no chosen column. If a name fits none, all stay, so that the error lists them. */
    private static Predicate<ArrowField> chosen(ArrowSchema schema, List<String> columns) {
        BiPredicate<ArrowField, String> holds = (field, column) -> (column + ".").startsWith(field.name() + ".");
        boolean known = columns.stream()
                .allMatch(column -> schema.fields().stream().anyMatch(field -> holds.test(field, column)));
        return field -> columns.isEmpty()
                || !known
                || field.name().startsWith(Notes.LENGTHS_FIELD)
                || columns.stream().anyMatch(column -> holds.test(field, column));
    }
}
