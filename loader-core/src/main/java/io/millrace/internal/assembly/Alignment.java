package io.millrace.internal.assembly;

import java.util.List;
import java.util.Objects;

/** Refuses a mask, positions or labels that would not line up with the values that they describe. */
final class Alignment {
    private Alignment() {}

    /** Such a part must be padded and cut like one of the parts that pad its column's values, if there are any. */
    static void check(List<FieldSpec> fields) {
        List<Part> all =
                fields.stream().flatMap(field -> field.parts().stream()).toList();
        for (FieldSpec field : fields) {
            for (Part part : field.parts()) {
                if (part.content() instanceof Content.Marks || part.content() instanceof Content.NextTokens) {
                    check(field, part, all);
                }
            }
        }
    }

    private static void check(FieldSpec field, Part part, List<Part> all) {
        String column = ((Content.OfColumn) part.content()).column();
        List<PartOptions> values = all.stream()
                .filter(other ->
                        other.steps().padded && !other.steps().multiHot && showsValues(other.content(), column))
                .map(Part::steps)
                .toList();
        if (!values.isEmpty() && values.stream().noneMatch(steps -> linesUp(steps, part.steps()))) {
            throw field.refusal("would not line up with the values of column \"" + column
                    + "\"; give both fields the same excerpt, and pad them on the same side and to the same multiple");
        }
    }

    private static boolean showsValues(Content content, String column) {
        return (content instanceof Content.Values || content instanceof Content.Categories)
                && ((Content.OfColumn) content).column().equals(column);
    }

    private static boolean linesUp(PartOptions one, PartOptions other) {
        return one.padsLeft == other.padsLeft
                && one.padMultiple == other.padMultiple
                && Objects.equals(one.excerpt, other.excerpt)
                && (!one.padsLeft || one.padLength == other.padLength);
    }
}
