package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.scan.Lengths;
import io.millrace.schema.Schema;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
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
                .filter(part -> part.content() instanceof Content.OfColumn && !part.steps().multiHot)
                .map(Part::column)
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
        return writer.holdsTokens() && writer.input.column().name().equals(column);
    }

    /** Returns the token as an element of a writer's type. */
    long bitsIn(PartWriter writer) {
        UnsafeBuffer bits = new UnsafeBuffer(new byte[Long.BYTES]);
        if (!Elements.putLong(writer.type, bits, 0, token)) {
            throw writer.context.field().refusal("is " + writer.type + ", so it cannot hold the separator " + token);
        }
        return bits.getLong(0);
    }
}
