package io.millrace.schema;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one rule for combining columns. What a column's numbers mean, its {@linkplain Column#classes classes} and its
 * {@linkplain Column#unit unit}, is part of its type, so it must be the same on both sides. The result has missing
 * values if any part has.
 *
 * <p>Each method describes the first difference that it finds, with its first argument's side first.
 */
public final class Agreement {
    /** The attributes that say what numbers mean. */
    static final List<String> MEANING = List.of(Column.CLASSES, Column.UNIT);

    private static final int SHOWN_CHARACTERS = 200;

    private Agreement() {}

    /** What stands in the way, and what would remove it. It prints as its description. */
    public record Difference(String description, Remedy remedy) {
        /** Returns an error that says what was {@code refused}, then this difference and its remedy. */
        public DataException error(String refused) {
            return new DataException(refused + ": " + description + "; " + remedy).proposing(remedy);
        }

        @Override
        public String toString() {
            return description;
        }
    }

    /** Tells why records of two schemas cannot share a dataset: their columns differ in name, type or meaning. */
    public static Optional<Difference> difference(Schema one, Schema other) {
        return difference(one, other, MEANING);
    }

    /** Like {@link #difference(Schema, Schema)}, but for stored shards, which may have been added in any unit. */
    public static Optional<Difference> differenceApartFromUnits(Schema one, Schema other) {
        return difference(one, other, List.of(Column.CLASSES));
    }

    /**
     * Tells why values cannot be copied into a column: their meaning would change or be lost. Plain numbers take on the
     * target's meaning. Types may differ, since whoever copies checks that each value fits.
     */
    public static Optional<Difference> refusal(Column target, Column given) {
        return difference(target, given.withMeaningOf(target), MEANING);
    }

    /** Like {@link #refusal(Column, Column)}, for the columns that two schemas share and for the dataset's classes. */
    public static Optional<Difference> refusal(Schema target, Schema given) {
        boolean named = given.attributes().containsKey(Column.CLASSES);
        Optional<Difference> found = named ? datasetClasses(target, given) : Optional.empty();
        for (Column column : target.columns()) {
            if (found.isEmpty() && given.has(column.name())) {
                found = refusal(column, given.column(column.name()));
            }
        }
        return found;
    }

    /**
     * Tells why records cannot join others that have missing values: in an integer column, they hold the {@linkplain
     * ElementType#reserved reserved value} as a plain number.
     */
    public static Optional<Difference> refusalOfMissing(Column column, Statistics records) {
        ElementType type = column.type();
        Number extreme = type.min() < 0 ? records.min() : records.max();
        return type.isInteger() && extreme != null && extreme.longValue() == type.reserved()
                ? Optional.of(reservedInUse(column))
                : Optional.empty();
    }

    /** Describes an integer column that has both missing values and the number that would stand for them. */
    public static Difference reservedInUse(Column column) {
        ElementType type = column.type();
        return new Difference(
                "column \"" + column.name() + "\" has missing values, and also the number "
                        + (type.min() < 0 ? Long.toString(type.reserved()) : Long.toUnsignedString(type.reserved()))
                        + ", which stands for them in " + type,
                Remedy.MAKE_ROOM_FOR_MISSING);
    }

    private static Optional<Difference> difference(Schema one, Schema other, List<String> keys) {
        Optional<Difference> found = datasetClasses(one, other);
        // Meaning comes first, since giving dates and timestamps one type would not help.
        for (Column column : one.columns()) {
            if (found.isEmpty() && other.has(column.name())) {
                found = difference(column, other.column(column.name()), keys);
            }
        }
        return found.or(() -> one.difference(other).map(text -> new Difference(text, layoutRemedy(one, other))));
    }

    private static Remedy layoutRemedy(Schema one, Schema other) {
        boolean typeDiffers = false;
        for (Column ours : one.columns()) {
            if (!other.has(ours.name())
                    || one.columns().size() != other.columns().size()) {
                return Remedy.MATCH_NAMES;
            }
            typeDiffers |= ours.type() != other.column(ours.name()).type();
        }
        return typeDiffers ? Remedy.MATCH_TYPES : Remedy.MATCH_COLUMNS;
    }

    private static Optional<Difference> difference(Column one, Column other, List<String> keys) {
        for (String key : keys) {
            if (!Objects.equals(one.attributes().get(key), other.attributes().get(key))) {
                return Optional.of(
                        describe(key, "column \"" + one.name() + "\"", one.attributes(), other.attributes()));
            }
        }
        return Optional.empty();
    }

    private static Optional<Difference> datasetClasses(Schema one, Schema other) {
        return Objects.equals(
                        one.attributes().get(Column.CLASSES), other.attributes().get(Column.CLASSES))
                ? Optional.empty()
                : Optional.of(describe(Column.CLASSES, "the dataset", one.attributes(), other.attributes()));
    }

    private static Difference describe(
            String key, String owner, Map<String, Attribute> one, Map<String, Attribute> other) {
        Attribute ours = one.get(key);
        Attribute theirs = other.get(key);
        int common = ours == null || theirs == null
                ? 0
                : Math.max(
                        0,
                        Arrays.mismatch(
                                ours.elements().toArray(), theirs.elements().toArray()));
        String text = "the " + key + " of " + owner + (common == 0 ? "" : ", from number " + common + " on,")
                + (key.equals(Column.UNIT) ? " is " : " are ") + show(ours, common) + " in one and "
                + show(theirs, common) + " in the other";
        return new Difference(text, key.equals(Column.UNIT) ? Remedy.MATCH_UNITS : Remedy.MATCH_CLASSES);
    }

    private static String show(@Nullable Attribute meaning, int from) {
        if (meaning == null) {
            return "not named";
        }
        String text = meaning.value() instanceof List<?> list
                ? list.subList(from, list.size()).toString()
                : meaning.value().toString();
        return text.length() <= SHOWN_CHARACTERS ? text : text.substring(0, SHOWN_CHARACTERS) + "...";
    }
}
