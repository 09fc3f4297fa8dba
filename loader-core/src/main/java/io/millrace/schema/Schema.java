package io.millrace.schema;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns and attributes of a dataset. Immutable. */
public final class Schema {
    private static final int NAMES_IN_A_MESSAGE = 40;

    private final List<Column> columns;
    private final Map<String, Attribute> attributes;
    private final boolean nominalLengths;
    private final Map<String, Integer> indexes = new HashMap<>();

    private Schema(List<Column> columns, Map<String, Attribute> attributes, boolean nominalLengths) {
        if (columns.size() > Limits.COLUMNS) {
            throw new IllegalArgumentException(columns.size() + " columns exceed the limit of " + Limits.COLUMNS);
        }
        this.columns = columns;
        this.attributes = attributes;
        this.nominalLengths = nominalLengths;
        for (Column column : columns) {
            if (indexes.putIfAbsent(column.name(), indexes.size()) != null) {
                throw new IllegalArgumentException("two columns are named \"" + column.name() + "\"; rename one");
            }
        }
    }

    public static Schema of(Column... columns) {
        return of(List.of(columns));
    }

    public static Schema of(List<Column> columns) {
        return new Schema(List.copyOf(columns), Map.of(), false);
    }

    /** Returns a schema with other columns and everything else the same. */
    public Schema withColumns(List<Column> newColumns) {
        return new Schema(List.copyOf(newColumns), attributes, nominalLengths);
    }

    public Schema withAttribute(String key, Attribute value) {
        return withAttributes(Map.of(key, value));
    }

    /** Adds attributes, replacing those of the same names. */
    public Schema withAttributes(Map<String, Attribute> added) {
        Map<String, Attribute> all = new LinkedHashMap<>(attributes);
        all.putAll(added);
        return new Schema(columns, Collections.unmodifiableMap(all), nominalLengths);
    }

    /** Returns a schema whose records each state their own length in samples, as CNTK's sequences do. */
    public Schema withNominalLengths() {
        return new Schema(columns, attributes, true);
    }

    public List<Column> columns() {
        return columns;
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public Column column(String name) {
        return columns.get(indexOf(name));
    }

    public boolean has(String name) {
        return indexes.containsKey(name);
    }

    /** Returns a column's position, or throws {@link IllegalArgumentException} listing the columns. */
    public int indexOf(String name) {
        return indexOf(name, "the schema");
    }

    /** Like {@link #indexOf(String)}, with an error that names the schema's {@code owner}. */
    public int indexOf(String name, String owner) {
        Integer index = indexes.get(name);
        if (index == null) {
            throw new IllegalArgumentException(
                    "no column \"" + name + "\" in " + owner + "; its columns are " + names());
        }
        return index;
    }

    public Map<String, Attribute> attributes() {
        return attributes;
    }

    public boolean hasNominalLengths() {
        return nominalLengths;
    }

    /** Describes the first difference in names, types or shapes, with this side first. See also {@link Agreement}. */
    public Optional<String> difference(Schema other) {
        if (!indexes.equals(other.indexes)) {
            return Optional.of("the columns are (" + names() + ") in one and (" + other.names() + ") in the other");
        }
        for (Column column : columns) {
            String theirs = other.column(column.name()).signature();
            if (!column.signature().equals(theirs)) {
                return Optional.of("column \"" + column.name() + "\" is " + column.signature() + " in one and " + theirs
                        + " in the other");
            }
            if (column.isEncoded() != other.column(column.name()).isEncoded()) {
                return Optional.of("column \"" + column.name() + "\" is encoded in only one of them");
            }
        }
        return nominalLengths == other.nominalLengths
                ? Optional.empty()
                : Optional.of("only one of them has nominal lengths");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schema that
                && columns.equals(that.columns)
                && attributes.equals(that.attributes)
                && nominalLengths == that.nominalLengths;
    }

    @Override
    public int hashCode() {
        return columns.hashCode();
    }

    @Override
    public String toString() {
        return columns.stream().map(Column::toString).collect(Collectors.joining(", "));
    }

    private String names() {
        return columns.stream().limit(NAMES_IN_A_MESSAGE).map(Column::name).collect(Collectors.joining(", "))
                + (columns.size() > NAMES_IN_A_MESSAGE ? ", ..." : "");
    }
}
