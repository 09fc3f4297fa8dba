package io.millrace.internal.assembly;

import io.millrace.internal.scan.Lengths;
import io.millrace.schema.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The token that follows each packed sequence, and the column whose own values it goes among. */
public record Separator(String column, long token) {
    /** Gives the token to the length column, else to the fields' only sequence column; null if they use none. */
    public static @Nullable Separator of(
            long token, @Nullable String lengthColumn, List<FieldSpec> fields, Schema schema) {
        if (lengthColumn != null) {
            return new Separator(lengthColumn, token);
        }
        List<String> sequences = fields.stream()
                .flatMap(field -> field.parts().stream())
                .map(Part::content)
                .filter(Content.OfColumn.class::isInstance)
                .map(content -> ((Content.OfColumn) content).column())
                .filter(column -> Lengths.isSequence(schema.column(column)))
                .distinct()
                .toList();
        if (sequences.size() > 1) {
            throw new IllegalArgumentException("the separator could belong to any of the columns " + sequences
                    + "; name the column of tokens with lengthOf()");
        }
        return sequences.isEmpty() ? null : new Separator(sequences.get(0), token);
    }

    boolean belongsIn(PartWriter writer) {
        boolean ownValues = writer instanceof NumberWriter
                || writer instanceof ChannelWriter
                || (writer instanceof CategoryWriter && writer.cellAxis.length == 0);
        return ownValues && writer.input.column().name().equals(column);
    }
}
