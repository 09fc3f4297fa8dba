package io.millrace.spark;

import io.millrace.Manifest;
import io.millrace.schema.Agreement;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that a DataFrame is stored in.
 *
 * <p>Spark calls most columns nullable, and few hold a null. So an integer column stays one until a null shows up, and
 * only then is <em>promoted</em> to a float type, in which NaN marks what is missing. Times, 64-bit integers and columns
 * whose type is known stay as they are, and mark it by their reserved value. A column that was read from 16-bit floats
 * is promoted once a value would be rounded.
 */
final class WriteSchema implements Serializable {
    private static final long serialVersionUID = 1;
    private static final String TYPE_OPTION = "type.";

    private final StructType fields;
    // As the bytes of an empty manifest, since a Schema is not serializable.
    private final byte[] schema;
    private final BitSet promotable;

    private WriteSchema(StructType fields, Schema schema, BitSet promotable) {
        this.fields = fields;
        this.schema = Manifest.of(schema).toBytes();
        this.promotable = promotable;
    }

    /** Takes each type from its option, else from the column's metadata, else from Spark's type. */
    static WriteSchema forNew(StructType fields, Map<String, String> options) {
        Map<String, String> declared = declared(fields, options);
        List<Column> columns = new ArrayList<>();
        BitSet promotable = new BitSet();
        for (StructField field : fields.fields()) {
            FieldType type = FieldType.of(field);
            Optional<String> asked =
                    Optional.ofNullable(declared.get(field.name())).or(() -> ColumnMetadata.declared(field));
            Column column = asked.or(() -> ColumnMetadata.remembered(field))
                    .map(type::declared)
                    .orElseGet(type::natural);
            type.checkFits(column);
            promotable.set(
                    columns.size(), asked.map(WriteSchema::isShapeOnly).orElse(true) && !keepsIntegers(type, column));
            columns.add(annotate(column, type));
        }
        return new WriteSchema(fields, schemaOf(columns, fields.fields()), promotable);
    }

    /** Keeps a dataset's own columns, which the DataFrame must have in any order. */
    static WriteSchema forAppend(StructType fields, Map<String, String> options, Schema schema, Location folder)
            throws DataException {
        List<String> names = schema.columns().stream().map(Column::name).toList();
        if (fields.size() != names.size() || !Set.copyOf(names).equals(Set.copyOf(List.of(fields.fieldNames())))) {
            throw new DataException(folder + " has the columns " + names + " but the DataFrame has "
                    + List.of(fields.fieldNames()) + "; make them alike, or write to another folder");
        }
        if (schema.hasNominalLengths()) {
            throw new DataException(folder + " stores a nominal length with each record, which a DataFrame lacks;"
                    + " append with the library, or write to another folder");
        }
        Map<String, String> declared = declared(fields, options);
        for (Column column : schema.columns()) {
            FieldType type = FieldType.of(fields.apply(column.name()));
            type.checkFits(column);
            checkOption(type, declared.getOrDefault(column.name(), ""), column, folder);
            Optional<Agreement.Difference> difference = Agreement.refusal(
                    schema.withColumns(List.of(column)),
                    schemaOf(List.of(annotate(Column.of(column.name(), column.type()), type)), type.field()));
            if (difference.isPresent()) {
                throw new DataException(folder + " and the DataFrame disagree: " + difference.get()
                        + "; compute the numbers that the column should have, or write to another folder");
            }
        }
        return new WriteSchema(fields, schema, new BitSet());
    }

    StructType fields() {
        return fields;
    }

    boolean isPromotable(int column) {
        return promotable.get(column);
    }

    /** Returns the schema with some columns promoted. */
    Schema promoting(BitSet promoted) throws DataException {
        Schema planned = Manifest.parse(schema, "the schema").schema();
        List<Column> columns = new ArrayList<>(planned.columns());
        promoted.stream().forEach(index -> {
            Column column = columns.get(index);
            boolean narrow = ElementType.FLOAT32.holds(column.type());
            columns.set(index, column.withType(narrow ? ElementType.FLOAT32 : ElementType.FLOAT64));
        });
        return planned.withColumns(columns);
    }

    private static boolean keepsIntegers(FieldType type, Column column) {
        return column.type().isInteger()
                && column.type().canBeMissing()
                && (!ElementType.FLOAT64.holds(column.type())
                        || type.unit().isPresent()
                        || ColumnMetadata.remembered(type.field()).isPresent());
    }

    private static boolean isShapeOnly(String signature) {
        return signature.strip().startsWith("[");
    }

    private static Column annotate(Column bare, FieldType type) {
        Column column = ColumnMetadata.annotate(bare, type.field().metadata());
        return type.unit().map(unit -> column.withAttribute(Column.UNIT, unit)).orElse(column);
    }

    /** Adds the classes of the dataset that the fields were read from, unless they come from several. */
    private static Schema schemaOf(List<Column> columns, StructField... fields) {
        List<Attribute> classes = Arrays.stream(fields)
                .flatMap(field -> ColumnMetadata.datasetClasses(field.metadata()).stream())
                .distinct()
                .toList();
        Schema schema = Schema.of(columns);
        return classes.size() == 1 ? schema.withAttribute(Column.CLASSES, classes.get(0)) : schema;
    }

    private static void checkOption(FieldType type, String option, Column column, Location folder)
            throws DataException {
        Column asked = option.isEmpty() ? column : type.declared(option);
        boolean sameType = isShapeOnly(option) || asked.type() == column.type();
        boolean sameShape = !option.contains("[") || Arrays.equals(asked.shape(), column.shape());
        if (!sameType || !sameShape) {
            throw new DataException(folder + ": column \"" + column.name() + "\" is " + column.signature()
                    + ", and an append cannot make it " + option + "; leave the option out, or overwrite");
        }
    }

    /** Returns the type options by column. Spark ignores the case of an option's name. */
    private static Map<String, String> declared(StructType fields, Map<String, String> options) {
        Map<String, String> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        options.forEach((option, signature) -> {
            if (option.startsWith(TYPE_OPTION)) {
                String name = option.substring(TYPE_OPTION.length());
                if (Arrays.stream(fields.fieldNames()).noneMatch(name::equalsIgnoreCase)) {
                    throw new IllegalArgumentException("the option " + option + " names no column; the columns are "
                            + String.join(", ", fields.fieldNames()));
                }
                declared.put(name, signature);
            }
        });
        return declared;
    }
}
