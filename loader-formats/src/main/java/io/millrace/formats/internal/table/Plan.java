package io.millrace.formats.internal.table;

import io.millrace.formats.internal.table.CellReading.Form;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What a survey has concluded so far, for the threads that fill and convert blocks. Immutable.
 *
 * @param request what the user asks for
 * @param schema the columns that hold all that has been seen
 * @param findings what else is known of each column
 */
record Plan(Request request, Schema schema, Map<String, Finding> findings) {
    /**
     * What is known of a column beside its type.
     *
     * @param form how its literals are read, unless the user or the file has given it a type
     * @param reason why it has its type, and what to do about a value that does not fit
     */
    record Finding(Form form, String reason) {}

    String reason(String column) {
        return Objects.requireNonNull(findings.get(column)).reason();
    }

    CellReading reading(Heading heading, Notation notation) {
        String name = heading.name();
        Column declared = heading.declared();
        Optional<ElementType> given = request.type(name);
        if (declared != null && declared.type().isNumeric()) {
            return new CellReading(notation, Form.NUMBERS, null);
        }
        if (given.isPresent() && given.get().isNumeric()) {
            // A column that is asked to be timestamps takes no plain numbers, which could count anything.
            Form form = request.options().timestamps().contains(name) ? Form.INFERRED : Form.NUMBERS;
            return new CellReading(notation, form, request.clock(name).orElse(null));
        }
        if (given.isPresent() || declared != null) {
            return new CellReading(notation, Form.TEXT, null);
        }
        Finding finding = findings.get(name);
        return new CellReading(notation, finding == null ? Form.INFERRED : finding.form(), null);
    }
}
