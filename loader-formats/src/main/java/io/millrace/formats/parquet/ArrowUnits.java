package io.millrace.formats.parquet;

import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowSchema;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads units from the Arrow schema that pyarrow, Polars and others keep in the footer. Parquet has no type for a
 * duration or for times in seconds, so they are stored as plain integers.
 */
final class ArrowUnits {
    /** The footer's key. Its value is an IPC message in Base64. */
    static final String KEY = "ARROW:schema";

    private ArrowUnits() {}

    /** Returns the unit of each leaf, or an empty string for one that has none. */
    static List<String> of(@Nullable String encoded, int leaves) {
        List<String> units = encoded == null
                ? List.of()
                : units(ArrowSchema.parse(Base64.getMimeDecoder().decode(encoded))
                                .fields())
                        .toList();
        // A tool that changes the columns may copy the old schema along.
        return units.size() == leaves ? units : Collections.nCopies(leaves, "");
    }

    private static Stream<String> units(List<ArrowField> fields) {
        return fields.stream()
                .flatMap(field ->
                        field.children().isEmpty() ? Stream.of(field.type().unit()) : units(field.children()));
    }
}
