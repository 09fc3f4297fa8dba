package io.millrace.internal.view;

import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Some of a source's columns, in any order and under any names. */
public final class Columns extends SameRecords {
    private final Schema schema;
    private final int[] parentColumns;
    // Whether the user chose the columns, and so gave up whatever else the parent holds.
    private final boolean chosen;

    private Columns(Source parent, Schema schema, int[] parentColumns, boolean chosen) {
        super(parent);
        this.chosen = chosen;
        this.schema = schema;
        this.parentColumns = parentColumns;
    }

    public static Source all(Source parent) {
        return new Owner(parent, List.of());
    }

    public static Source select(Source parent, List<String> names) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException("select at least one column of " + parent.name());
        }
        return named(parent, names, true);
    }

    /** Takes the names of all columns. */
    static Source reorder(Source parent, List<String> names) {
        return named(parent, names, false);
    }

    private static Source named(Source parent, List<String> names, boolean chosen) {
        Schema schema = parent.schema();
        int[] indexes = names.stream()
                .mapToInt(name -> schema.indexOf(name, parent.name()))
                .toArray();
        return new Columns(
                parent,
                schema.withColumns(
                        Arrays.stream(indexes).mapToObj(schema::column).toList()),
                indexes,
                chosen);
    }

    public static Source rename(Source parent, String from, String to) {
        Schema schema = parent.schema();
        int index = schema.indexOf(from, parent.name());
        return new Columns(
                parent,
                replacing(schema, index, schema.column(index).withName(to)),
                IntStream.range(0, schema.columns().size()).toArray(),
                false);
    }

    static Schema replacing(Schema schema, int index, Column column) {
        List<Column> columns = new ArrayList<>(schema.columns());
        columns.set(index, column);
        return schema.withColumns(columns);
    }

    /** Returns the bytes of a record's fixed values. */
    static long fixedBytes(Schema schema) {
        return schema.columns().stream()
                .filter(Columns::isStoredFixed)
                .mapToLong(
                        column -> (long) column.fixedElements() * column.type().bytes())
                .sum();
    }

    @Override
    Source over(Source earlier) {
        return new Columns(earlier, schema, parentColumns, chosen);
    }

    @Override
    int parentColumn(int column) {
        return column == NOMINAL_LENGTH ? column : parentColumns[column];
    }

    @Override
    public long runEnd(int column, long id) throws IOException {
        return parent.runEnd(parentColumn(column), id);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Set<String> leftOut() {
        return chosen ? Set.of() : parent.leftOut();
    }

    @Override
    public long fingerprint() throws IOException {
        Fingerprint hash = fingerprintOf("columns").add(schema.toString());
        Arrays.stream(parentColumns).forEach(hash::add);
        return hash.value();
    }

    @Override
    public double meanRecordBytes() throws IOException {
        return size() > 0 && variableColumns(schema) == variableColumns(parent.schema())
                ? parent.meanRecordBytes() - (double) (fixedBytes(parent.schema()) - fixedBytes(schema))
                : measuredRecordBytes();
    }

    private static long variableColumns(Schema schema) {
        return schema.columns().stream()
                .filter(column -> !isStoredFixed(column))
                .count();
    }

    private static boolean isStoredFixed(Column column) {
        return column.isFixed() && !column.isEncoded();
    }
}
