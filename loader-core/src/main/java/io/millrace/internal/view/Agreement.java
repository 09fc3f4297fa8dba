package io.millrace.internal.view;

import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether records of two schemas may share a dataset. */
public final class Agreement {
    private static final String CLASSES = "classes";
    private static final int SHOWN_CHARACTERS = 200;

    private Agreement() {}

    /** Describes the first difference in columns, or in the classes that their numbers stand for. */
    public static Optional<String> difference(Schema one, Schema other) {
        Optional<String> found =
                one.difference(other).or(() -> classes("the dataset", one.attributes(), other.attributes()));
        for (int index = 0; found.isEmpty() && index < one.columns().size(); index++) {
            Column column = one.column(index);
            found = classes(
                    "column \"" + column.name() + "\"",
                    column.attributes(),
                    other.column(index).attributes());
        }
        return found;
    }

    private static Optional<String> classes(String owner, Map<String, Attribute> one, Map<String, Attribute> other) {
        Attribute ours = one.get(CLASSES);
        Attribute theirs = other.get(CLASSES);
        if (Objects.equals(ours, theirs)) {
            return Optional.empty();
        }
        int common = ours == null || theirs == null
                ? 0
                : Math.max(
                        0,
                        Arrays.mismatch(
                                ours.elements().toArray(), theirs.elements().toArray()));
        return Optional.of("the classes of " + owner + (common == 0 ? "" : ", from number " + common + " on,") + " are "
                + show(ours, common) + " in one and " + show(theirs, common) + " in the other");
    }

    private static String show(@Nullable Attribute classes, int from) {
        if (classes == null) {
            return "not named";
        }
        String text =
                classes.elements().subList(from, classes.elements().size()).toString();
        return text.length() <= SHOWN_CHARACTERS ? text : text.substring(0, SHOWN_CHARACTERS) + "...";
    }
}
