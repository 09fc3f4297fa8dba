package io.millrace.formats.arrow;

import io.millrace.Dataset;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowSchema;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.formats.internal.table.HuggingFace;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One open file of a dataset: its columns, what its metadata says of them, and which of them are read in place. */
final class ArrowFile implements Closeable {
    private final IpcFile ipc;
    private final HuggingFace features;
    private final Notes notes;
    private final Map<String, FieldPath> paths = new LinkedHashMap<>();
    private final Set<List<Integer>> inPlace = new HashSet<>();
    private @Nullable InPlaceColumn nominalLengths;

    private interface Reading<T> {
        T run() throws IOException;
    }

    private ArrowFile(IpcFile ipc, Request request) throws IOException {
        this.ipc = ipc;
        features = new HuggingFace(ipc.schema().metadata().get(HuggingFace.KEY));
        request.keepImageFiles(features);
        notes = Notes.in(ipc.schema().metadata());
        Set<String> taken = new HashSet<>();
        for (FieldPath path : FieldPath.all(
                ipc.schema().fields(), each -> each.isSparseOrTensor() || ImportedColumn.isVector(each))) {
            String name = name(path);
            Optional<InPlaceColumn> lengths =
                    notes.isNominalLengths(name) ? InPlaceColumn.find(this, path, false) : Optional.empty();
            if (lengths.isPresent() && lengths.get().column().signature().equals("int32")) {
                nominalLengths = lengths.get();
            } else {
                request.takesNew(taken, name);
                paths.put(name, path);
            }
        }
    }

    static ArrowFile open(Request request) throws IOException {
        IpcFile ipc = IpcFile.open(
                request.path(),
                request.options(),
                schema -> chosen(schema, request.options().columns()));
        try {
            return explained(ipc, () -> new ArrowFile(Tensors.unfolded(ipc), request));
        } catch (IOException | RuntimeException e) {
            ipc.close();
            throw e;
        }
    }

    IpcFile ipc() {
        return ipc;
    }

    /** Returns the names of its columns, in their order. */
    Set<String> names() {
        return paths.keySet();
    }

    String name(FieldPath path) {
        return features.name(path.name(), path.end().type().element());
    }

    /** Adds to a path's column what its elements mean, or throws {@link IllegalArgumentException}. */
    Column withMeaning(Column bare, FieldPath path, ArrowType elements) {
        Column noted = path.notes().applyTo(features.apply(bare));
        return elements.unit().isEmpty() ? noted : noted.withUnit(elements.unit());
    }

    /** Returns a column, if the file has it and its bytes allow reading it in place. */
    Optional<InPlaceColumn> find(String column, boolean keepsVariable) throws IOException {
        FieldPath path = paths.get(column);
        return path == null ? Optional.empty() : explained(ipc, () -> InPlaceColumn.find(this, path, keepsVariable));
    }

    /** Returns some columns as they lie, and leaves them out of its {@link #table}. Closing this file closes them. */
    Dataset inPlace(List<InPlaceColumn> columns) throws IOException {
        Dataset data =
                explained(ipc, () -> Dataset.of(new ArrowSource(ipc, columns, nominalLengths, notes.attributes())));
        for (InPlaceColumn each : columns) {
            inPlace.add(each.path().indexes());
            if (each.column().type() == ElementType.FLOAT32
                    && each.path().notes().isBfloat16()) {
                data = data.withType(each.column().name(), ElementType.BFLOAT16);
            }
        }
        if (nominalLengths != null) {
            inPlace.add(nominalLengths.path().indexes());
        }
        return data;
    }

    boolean isInPlace(FieldPath path) {
        return inPlace.contains(path.indexes());
    }

    /** Returns a pass over the other columns, which closes something when it is closed. */
    Table table(Request request, Closeable owned) throws IOException {
        return explained(ipc, () -> new ArrowTable(this, request, owned));
    }

    @Override
    public void close() throws IOException {
        ipc.close();
    }

    /** Words what a file says that no column can be, such as a shape past a limit. */
    private static <T> T explained(IpcFile file, Reading<T> reading) throws IOException {
        try {
            return reading.run();
        } catch (IllegalArgumentException e) {
            throw new DataException(
                    file.path() + ": " + e.getMessage() + "; if the file is damaged, restore it from a copy", e);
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
