package io.millrace.formats.internal.table;

import io.millrace.formats.internal.table.CellReading.Form;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What a survey has concluded so far, for the threads that fill and copy blocks. Immutable.
 *
 * @param schema the columns that hold all that has been seen
 * @param texts those that are text, whatever else they may turn out to hold
 * @param reasons why each column has its type, and what to do about a value that does not fit
 */
record Inference(Schema schema, Set<String> texts, Map<String, String> reasons) {
    String reason(String column) {
        return Objects.requireNonNull(reasons.get(column));
    }

    /** Tells whether both read the same cells and make the same records of them. */
    boolean agrees(Inference other) {
        return schema.equals(other.schema) && texts.equals(other.texts);
    }

    CellReading reading(Heading heading, Request request, Notation notation) {
        String name = heading.name();
        if (heading.declaresNumbers()) {
            return new CellReading(notation, Form.NUMBERS, null);
        }
        Optional<ElementType> given = request.type(name);
        if (given.isPresent() && given.get().isNumeric()) {
            // A column that is asked to be timestamps takes no plain numbers, which could count anything.
            Form form = request.options().timestamps().contains(name) ? Form.INFERRED : Form.NUMBERS;
            return new CellReading(notation, form, request.clock(name).orElse(null));
        }
        boolean isText = given.isPresent() || heading.declared() != null || texts.contains(name);
        return new CellReading(notation, isText ? Form.TEXT : Form.INFERRED, null);
    }
}
