package io.millrace.spark;

import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;

/** Carries what Spark's types cannot say of a column through a DataFrame: its exact type, shape and attributes. */
final class ColumnMetadata {
    private static final String SIGNATURE = "millrace.type";
    private static final String READ_AS = "millrace.readAs";
    private static final String ATTRIBUTES = "millrace.attributes";
    private static final String DATASET_CLASSES = "millrace.datasetClasses";
    private static final String HISTOGRAM = "millrace.histogram";
    private static final String NAME = "name";
    private static final String TYPE = "type";
    private static final String VALUE = "value";
    private static final String VALUES = "values";

    private ColumnMetadata() {}

    /** Empty arrays are left out, as they lose their type in Spark's JSON. */
    static Metadata of(Column column, Schema schema) {
        MetadataBuilder metadata = new MetadataBuilder()
                .putString(SIGNATURE, column.signature())
                .putString(READ_AS, SparkTypes.of(column).catalogString());
        if (!column.attributes().isEmpty()) {
            metadata.putMetadataArray(
                    ATTRIBUTES,
                    column.attributes().entrySet().stream()
                            .map(attribute -> encode(attribute.getKey(), attribute.getValue()))
                            .toArray(Metadata[]::new));
        }
        if (!column.histogramBreaks().isEmpty()) {
            metadata.putDoubleArray(
                    HISTOGRAM,
                    column.histogramBreaks().stream().mapToDouble(x -> x).toArray());
        }
        // A DataFrame has no metadata of its own, so these go with each column that they may be about.
        Attribute classes = schema.attributes().get(Column.CLASSES);
        if (classes != null && column.type().isInteger()) {
            metadata.putMetadata(DATASET_CLASSES, encode(Column.CLASSES, classes));
        }
        return metadata.build();
    }

    /** Returns the type that a user has put into the metadata. */
    static Optional<String> declared(StructField field) {
        return signature(field.metadata()).filter(signature -> !field.metadata().contains(READ_AS));
    }

    /** Returns the type that the column was read from, unless it has since been widened, as by a union. */
    static Optional<String> remembered(StructField field) {
        Metadata metadata = field.metadata();
        boolean unchanged = metadata.contains(READ_AS)
                && metadata.getString(READ_AS).equals(field.dataType().catalogString());
        return unchanged ? signature(metadata) : Optional.empty();
    }

    /** Adds the attributes and the histogram. */
    static Column annotate(Column bare, Metadata metadata) {
        Column column = metadata.contains(HISTOGRAM) && bare.type().isNumeric()
                ? bare.withHistogram(metadata.getDoubleArray(HISTOGRAM))
                : bare;
        if (metadata.contains(ATTRIBUTES)) {
            for (Metadata attribute : metadata.getMetadataArray(ATTRIBUTES)) {
                column = column.withAttribute(attribute.getString(NAME), decode(attribute));
            }
        }
        return column;
    }

    /** Returns the classes that the column's dataset names as a whole. */
    static Optional<Attribute> datasetClasses(Metadata metadata) {
        return metadata.contains(DATASET_CLASSES)
                ? Optional.of(decode(metadata.getMetadata(DATASET_CLASSES)))
                : Optional.empty();
    }

    /** Returns what a column's numbers mean, as a schema of one column whose type does not matter. */
    static Schema meaning(String name, Metadata metadata) {
        Schema schema = Schema.of(annotate(Column.of(name, ElementType.INT64), metadata));
        return datasetClasses(metadata)
                .map(classes -> schema.withAttribute(Column.CLASSES, classes))
                .orElse(schema);
    }

    private static Optional<String> signature(Metadata metadata) {
        return metadata.contains(SIGNATURE) ? Optional.of(metadata.getString(SIGNATURE)) : Optional.empty();
    }

    private static Metadata encode(String name, Attribute attribute) {
        MetadataBuilder metadata = new MetadataBuilder()
                .putString(NAME, name)
                .putString(TYPE, attribute.type().toString());
        if (!(attribute.value() instanceof List<?> list)) {
            metadata.putString(VALUE, attribute.value().toString());
        } else if (!list.isEmpty()) {
            metadata.putStringArray(VALUES, list.stream().map(Object::toString).toArray(String[]::new));
        }
        return metadata.build();
    }

    private static Attribute decode(Metadata metadata) {
        ElementType type = ElementType.parse(metadata.getString(TYPE));
        if (metadata.contains(VALUE)) {
            return new Attribute(type, parse(type, metadata.getString(VALUE)));
        }
        String[] values = metadata.contains(VALUES) ? metadata.getStringArray(VALUES) : new String[0];
        return new Attribute(
                type, Arrays.stream(values).map(text -> parse(type, text)).toList());
    }

    private static Object parse(ElementType type, String text) {
        return switch (type) {
            case TEXT -> text;
            case BOOL -> Boolean.valueOf(text);
            case FLOAT16, BFLOAT16, FLOAT32, FLOAT64 -> Double.valueOf(text);
            default -> new BigInteger(text);
        };
    }
}
