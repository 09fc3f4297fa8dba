package io.millrace;

import io.millrace.internal.files.FileSet;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.agrona.CloseHelper;

/** Turns the paths that a user gives into files and their formats, and makes one dataset of files that are read apart. */
final class InputFiles {
    private InputFiles() {}

    /** Returns what messages call some paths. */
    static String name(List<Path> paths) {
        return paths.get(0) + (paths.size() == 1 ? "" : " and " + (paths.size() - 1) + " more");
    }

    /** Expands globs, and folders that are in no format of their own. */
    static List<Format.Input> of(List<Path> paths, ReadOptions options) throws IOException {
        if (paths.isEmpty()) {
            throw new IllegalArgumentException("there are no paths to open; give at least one");
        }
        boolean alone = paths.size() == 1 && !FileSet.isGlob(paths.get(0));
        List<Format.Input> inputs = new ArrayList<>();
        for (Path given : paths) {
            for (Path path : FileSet.isGlob(given) ? FileSet.matching(given) : List.of(given)) {
                if (Files.isDirectory(path) && !Formats.readsFolder(path, options)) {
                    inputs.addAll(within(path, alone, options));
                } else if (alone) {
                    inputs.add(new Format.Input(path, Formats.toRead(path, options), Map.of()));
                } else if (!FileSet.isMarker(path) && !isEmptyFile(path)) {
                    inputs.add(new Format.Input(path, Formats.toRead(path, options), FileSet.partition(path)));
                }
            }
        }
        if (inputs.isEmpty()) {
            throw new DataException(name(paths) + " is empty, so it holds no dataset");
        }
        return inputs;
    }

    /** Opens each file by itself. An import that inferred other types than the rest is made again, in theirs. */
    static Dataset concatenate(List<Format.Input> inputs, ReadOptions options) throws IOException {
        List<Dataset> opened = new ArrayList<>();
        try {
            for (Format.Input input : inputs) {
                opened.add(input.format().open(input.path(), options));
            }
            Schema common = opened.stream()
                    .filter(part -> part.size() > 0)
                    .map(Dataset::schema)
                    .reduce(InputFiles::widened)
                    .orElse(opened.get(0).schema());
            List<Dataset> parts = new ArrayList<>();
            for (int index = 0; index < inputs.size(); index++) {
                Schema own = opened.get(index).schema();
                if (options.schemaLike().isEmpty() && !widened(own, common).equals(own)) {
                    Format.Input input = inputs.get(index);
                    opened.get(index).close();
                    opened.set(index, input.format().open(input.path(), options.withSchemaLike(widened(own, common))));
                }
                parts.add(options.applyTo(opened.get(index)));
            }
            return Dataset.concat(parts).owning(opened);
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(opened);
            throw e;
        }
    }

    /** A folder's files must be of one format, since a stray one would otherwise become records. */
    private static List<Format.Input> within(Path folder, boolean alone, ReadOptions options) throws IOException {
        List<Format.Input> inputs = new ArrayList<>();
        for (Path file : FileSet.within(folder)) {
            if (isEmptyFile(file)) {
                continue;
            }
            Format format = Formats.toRead(file, options);
            Format.Input first = inputs.isEmpty() ? null : inputs.get(0);
            if (!format.comesInParts()
                    || (first != null && !first.format().key().equals(format.key()))) {
                throw new DataException(folder + " is no dataset and no table in parts: "
                        + (first == null
                                ? ""
                                : first.path() + " is read as " + first.format().name() + ", but ")
                        + file + " is read as " + format.name() + "; name the files to read, or give a glob");
            }
            inputs.add(new Format.Input(file, format, FileSet.partition(alone ? folder.relativize(file) : file)));
        }
        return inputs;
    }

    /** A job writes an empty file for a part without rows. */
    private static boolean isEmptyFile(Path path) throws IOException {
        return Files.isRegularFile(path) && Files.size(path) == 0;
    }

    private static Schema widened(Schema one, Schema other) {
        return one.withColumns(one.columns().stream()
                .map(column -> other.has(column.name()) ? widened(column, other.column(column.name())) : column)
                .toList());
    }

    private static Column widened(Column one, Column other) {
        if (one.signature().equals(other.signature())
                || one.rank() != other.rank()
                || one.isSparse()
                || other.isSparse()) {
            return one;
        }
        int[] shape = one.shape();
        Arrays.setAll(shape, axis -> one.size(axis) == other.size(axis) ? one.size(axis) : Column.VARIABLE);
        if (one.isEncoded() && other.isEncoded()) {
            shape[2] = shape[2] == Column.VARIABLE ? 3 : shape[2]; // Any image can be read as RGB.
            return Column.of(one.name(), one.type(), shape)
                    .withAttributes(one.attributes())
                    .encoded();
        }
        return Column.of(one.name(), one.type().widenedFor(other.type()), shape).withAttributes(one.attributes());
    }
}
