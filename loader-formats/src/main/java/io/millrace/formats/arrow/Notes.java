package io.millrace.formats.arrow;

import io.millrace.formats.internal.Json;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * What Arrow's types cannot say of a column or a dataset. It is kept as JSON in the metadata of a field or a schema:
 *
 * <pre>millrace: {"attributes":{"classes":{"type":"text","value":["cat","dog"]}}}</pre>
 *
 * @param members those of the JSON object; none if Millrace did not write the field
 */
record Notes(Map<?, ?> members) {
    static final String KEY = "millrace";

    /** How the name of the field of nominal lengths starts. */
    static final String LENGTHS_FIELD = "nominal_length";

    private static final String ATTRIBUTES = "attributes";
    private static final String BFLOAT16 = "bfloat16";
    private static final String DIMENSION = "dimension";
    private static final String HISTOGRAM = "histogram";
    private static final String MISSING = "missing";
    private static final String NOMINAL_LENGTHS = "nominal_lengths";
    private static final String TYPE = "type";
    private static final String VALUE = "value";

    static Notes in(Map<String, String> metadata) {
        return new Notes(metadata.containsKey(KEY) ? Json.parse(metadata.get(KEY)) : Map.of());
    }

    /** Returns the notes of a column. A unit that its field's type tells is left to that, so it cannot go stale. */
    static String of(Column column, boolean marksMissing) throws IOException {
        Map<String, Attribute> attributes = new LinkedHashMap<>(column.attributes());
        if (!Fields.elementType(column).unit().isEmpty()) {
            attributes.remove(Column.UNIT);
        }
        Map<String, Object> notes = notes(attributes);
        if (column.type() == ElementType.BFLOAT16) {
            notes.put(BFLOAT16, true);
        }
        if (column.isSparse()) {
            notes.put(DIMENSION, column.size(1));
        }
        if (!column.histogramBreaks().isEmpty()) {
            notes.put(HISTOGRAM, column.histogramBreaks());
        }
        if (marksMissing) {
            notes.put(MISSING, true);
        }
        return Json.format(notes);
    }

    /** Returns the notes of a dataset, whose nominal lengths, if it has any, are in a field of this name. */
    static String of(Schema schema, String nominalLengths) throws IOException {
        Map<String, Object> notes = notes(schema.attributes());
        if (schema.hasNominalLengths()) {
            notes.put(NOMINAL_LENGTHS, nominalLengths);
        }
        return Json.format(notes);
    }

    boolean isPresent() {
        return !members.isEmpty();
    }

    boolean isBfloat16() {
        return members.containsKey(BFLOAT16);
    }

    /** Tells whether the column had missing values, so that none of its numbers is the one reserved for them. */
    boolean marksMissing() {
        return members.containsKey(MISSING);
    }

    /** Returns the dimension of a sparse column. */
    OptionalInt dimension() {
        return members.get(DIMENSION) instanceof Integer size ? OptionalInt.of(size) : OptionalInt.empty();
    }

    /** Tells whether a field holds the dataset's nominal lengths. */
    boolean isNominalLengths(String field) {
        return field.equals(members.get(NOMINAL_LENGTHS));
    }

    /** Adds a column's attributes and histogram, or throws {@link IllegalArgumentException}. */
    Column applyTo(Column column) {
        return column.withAttributes(attributes())
                .withHistogram(Json.items(members.get(HISTOGRAM)).stream()
                        .mapToDouble(Notes::real)
                        .toArray());
    }

    /** Returns the attributes, or throws {@link IllegalArgumentException}. */
    Map<String, Attribute> attributes() {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        if (members.get(ATTRIBUTES) instanceof Map<?, ?> all) {
            all.forEach((name, noted) -> attributes.put(String.valueOf(name), attribute(noted)));
        }
        return attributes;
    }

    private static Attribute attribute(Object noted) {
        if (!(noted instanceof Map<?, ?> parts) || !parts.containsKey(VALUE)) {
            throw new IllegalArgumentException("an attribute has no value");
        }
        ElementType type = ElementType.parse(String.valueOf(parts.get(TYPE)));
        Object value = Objects.requireNonNull(parts.get(VALUE));
        if (type.isFloat()) {
            value = value instanceof List<?> list
                    ? list.stream().map(Notes::real).toList()
                    : real(value);
        }
        return new Attribute(type, value);
    }

    private static double real(Object number) {
        return Double.parseDouble(number.toString());
    }

    private static Map<String, Object> notes(Map<String, Attribute> attributes) {
        Map<String, Object> all = new LinkedHashMap<>();
        attributes.forEach((name, attribute) ->
                all.put(name, new TreeMap<>(Map.of(TYPE, attribute.type().toString(), VALUE, attribute.value()))));
        return new LinkedHashMap<>(Map.of(ATTRIBUTES, all));
    }
}
