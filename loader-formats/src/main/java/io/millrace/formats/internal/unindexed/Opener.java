package io.millrace.formats.internal.unindexed;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.schema.ElementType;
import io.millrace.source.DataFile;
import io.millrace.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Makes the source that takes a file over. */
@FunctionalInterface
public interface Opener {
    Source index(DataFile file) throws IOException;

    /**
     * Opens and indexes a file, and converts its columns in the order in which the options name them. Stored checkpoints
     * depend on that order.
     */
    static Dataset open(Path path, ReadOptions options, Opener opener) throws IOException {
        DataFile file = DataFile.open(path, options.access());
        try {
            Dataset stored = Dataset.of(opener.index(file));
            return options.types().isEmpty()
                    ? stored
                    : retyped(stored, options.types()).owning(List.of(stored));
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Returns a view in which some columns have other types. */
    static Dataset retyped(Dataset data, Map<String, ElementType> types) {
        Dataset view = data;
        for (Map.Entry<String, ElementType> type : types.entrySet()) {
            view = view.withType(type.getKey(), type.getValue());
        }
        return view;
    }
}
