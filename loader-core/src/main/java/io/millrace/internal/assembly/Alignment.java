package io.millrace.internal.assembly;

import java.util.List;
import java.util.Objects;

/** Refuses a mask, positions or labels that would not line up with the values that they describe. */
final class Alignment {
    private Alignment() {}

    /** Such a part must be padded and cut like one of the parts that pad its column's values, if there are any. */
    static void check(List<FieldSpec> fields) {
        List<Part> values = fields.stream()
                .flatMap(field -> field.parts().stream())
                .filter(part ->
                        part.content() instanceof Content.Values || part.content() instanceof Content.Categories)
                .filter(part -> part.steps().padding.isOn() && !part.steps().multiHot)
                .toList();
        for (FieldSpec field : fields) {
            for (Part part : field.parts()) {
                if (!(part.content() instanceof Content.Marks || part.content() instanceof Content.NextTokens)) {
                    continue;
                }
                List<Part> own = values.stream()
                        .filter(other -> other.column().equals(part.column()))
                        .toList();
                if (!own.isEmpty() && own.stream().noneMatch(other -> linesUp(part, other.steps()))) {
                    throw field.refusal("would not line up with the values of column \"" + part.column()
                            + "\"; give both fields the same excerpt and the same steps of padding");
                }
            }
        }
    }

    /** A mask that is padded on the right may be shorter than its values, since its samples are in their places. */
    private static boolean linesUp(Part part, PartOptions values) {
        Padding own = part.steps().padding;
        Padding theirs = values.padding;
        return own.left() == theirs.left()
                && own.multiple() == theirs.multiple()
                && Objects.equals(part.steps().excerpt, values.excerpt)
                && (own.length() == theirs.length() || (!own.left() && part.content() instanceof Content.Marks));
    }
}
