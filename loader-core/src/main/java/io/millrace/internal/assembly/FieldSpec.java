package io.millrace.internal.assembly;

import io.millrace.schema.ElementType;
import java.util.List;

/** A field that has been checked against a dataset, with its type and its one-hot ranges settled. */
public record FieldSpec(String name, ElementType type, List<Part> parts) {
    IllegalArgumentException refusal(String fault) {
        return new IllegalArgumentException("field \"" + name + "\" " + fault);
    }
}
