package io.millrace.formats.internal.table;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A format of rows and columns. Any number of files in any such formats are imported as one table. */
public interface TableFormat extends Format {

    /**
     * Reads what it takes to start on a file's rows.
     *
     * @param first the table of the import's first file, unless this is that file
     */
    Table table(Request request, @Nullable Table first) throws IOException;

    @Override
    default boolean comesInParts() {
        return true;
    }

    @Override
    default Dataset open(Path path, ReadOptions options) throws IOException {
        return open(List.of(new Input(path, this, Map.of())), path.toString(), options);
    }

    @Override
    default Dataset open(List<Input> inputs, String name, ReadOptions options) throws IOException {
        return inputs.stream().allMatch(input -> input.format() instanceof TableFormat)
                ? TableImport.run(inputs, name, options)
                : Format.super.open(inputs, name, options);
    }
}
