package io.millrace.internal.assembly;

import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.schema.UsageException;
import java.util.List;

/** A field that has been checked against a dataset, with its type and its one-hot ranges settled. */
public record FieldSpec(String name, ElementType type, List<Part> parts) {
    /** Tells whether a {@link TrainedCounter} can count it. */
    public boolean hasCountableTokens() {
        Part first = parts.get(0);
        Excerpt excerpt = first.steps().excerpt;
        return parts.size() == 1
                && first.content() instanceof Content.NextTokens
                && (excerpt == null || !excerpt.random());
    }

    IllegalArgumentException refusal(String fault) {
        return new IllegalArgumentException("field \"" + name + "\" " + fault);
    }

    IllegalArgumentException refusal(String fault, Remedy remedy) {
        return new UsageException("field \"" + name + "\" " + fault, remedy);
    }
}
