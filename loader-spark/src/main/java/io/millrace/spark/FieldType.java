package io.millrace.spark;

import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.TimeUnits;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A DataFrame's column in Millrace's terms, and the columns that can hold it.
 *
 * @param leaf Spark's type of the elements
 * @param depth how many arrays enclose them
 * @param sparse whether it is an array of samples, each a struct of indices and values
 */
record FieldType(StructField field, DataType leaf, int depth, boolean sparse) {
    private static final Pattern SIGNATURE =
            Pattern.compile("(sparse )?(\\w+)?(?:\\[((?:\\*|\\d{1,10})(?:, ?(?:\\*|\\d{1,10})){0,99})])?");
    private static final Map<DataType, String> UNITS = Map.of(
            DataTypes.DateType, TimeUnits.local(TimeUnit.DAYS),
            DataTypes.TimestampType, TimeUnits.instant(TimeUnit.MICROSECONDS),
            DataTypes.TimestampNTZType, TimeUnits.local(TimeUnit.MICROSECONDS));

    static FieldType of(StructField field) {
        DataType type = field.dataType();
        if (VectorEncoder.isVector(type)) {
            return new FieldType(field, DataTypes.DoubleType, 1, false);
        }
        int depth = 0;
        for (; type instanceof ArrayType array; depth++) {
            type = array.elementType();
        }
        if (depth == 1
                && type instanceof StructType sample
                && List.of(sample.fieldNames()).equals(List.of(SparkTypes.INDICES, SparkTypes.VALUES))
                && sample.apply(0).dataType() instanceof ArrayType indices
                && indices.elementType().equals(DataTypes.IntegerType)
                && sample.apply(1).dataType() instanceof ArrayType values) {
            return new FieldType(field, values.elementType(), 2, true);
        }
        return new FieldType(field, type, depth, false);
    }

    boolean isVector() {
        return VectorEncoder.isVector(field.dataType());
    }

    /** Returns the type that holds the elements as they are, or refuses the column. */
    ElementType element() {
        if (leaf instanceof StringType) {
            return ElementType.TEXT;
        }
        if (leaf instanceof DecimalType decimal && decimal.scale() == 0) {
            return ElementType.INT64;
        }
        if (unit().isPresent()) {
            return leaf.equals(DataTypes.DateType) ? ElementType.INT32 : ElementType.INT64;
        }
        return Stream.of(
                        ElementType.BOOL,
                        ElementType.INT8,
                        ElementType.INT16,
                        ElementType.INT32,
                        ElementType.INT64,
                        ElementType.FLOAT32,
                        ElementType.FLOAT64,
                        ElementType.BYTES)
                .filter(type -> SparkTypes.of(type).equals(leaf))
                .findFirst()
                .orElseThrow(() -> refusal("which Millrace cannot hold; "
                        + (leaf instanceof DecimalType
                                ? "cast it to double"
                                : "turn it into columns of numbers, strings or arrays, or drop it")));
    }

    /** Returns what a date's or timestamp's integer counts. */
    Optional<Attribute> unit() {
        return Optional.ofNullable(UNITS.get(leaf)).map(Attribute::of);
    }

    /** Returns the column that holds this one when nothing else is asked for. */
    Column natural() {
        if (sparse) {
            throw refusal("which is sparse; give its dimension in the option type." + field.name() + ", as in \"sparse "
                    + element() + "[*,1000]\"");
        }
        int[] shape = ownShape();
        return isVector() && shape[0] > VectorEncoder.MAX_DENSE
                ? Column.sparse(field.name(), element(), shape[0])
                : Column.of(field.name(), element(), shape);
    }

    /** Returns the column of a {@linkplain Column#signature signature}, which may leave out the type or the shape. */
    Column declared(String signature) {
        Matcher parts = SIGNATURE.matcher(signature.strip());
        try {
            if (!parts.matches()) {
                throw new IllegalArgumentException("write one like uint8[28,28], float16[*] or [784]");
            }
            ElementType type = parts.group(2) == null ? element() : ElementType.parse(parts.group(2));
            if (parts.group(1) == null && parts.group(3) == null && isVector()) {
                return natural().withType(type);
            }
            int[] shape = parts.group(3) == null ? ownShape() : parseShape(parts.group(3));
            if (parts.group(1) == null && !sparse) {
                return Column.of(field.name(), type, shape);
            }
            if (shape.length != 2 || shape[0] != Column.VARIABLE) {
                throw new IllegalArgumentException("a sparse column has a shape like [*,1000]");
            }
            return Column.sparse(field.name(), type, shape[1]);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "column \"" + field.name() + "\" cannot have the type \"" + signature + "\": " + e.getMessage(), e);
        }
    }

    /** Refuses a column of another kind or rank. Single values are checked as they are written. */
    void checkFits(Column column) {
        ElementType element = element();
        boolean sameKind = element.isNumeric() ? column.type().isNumeric() : element == column.type();
        boolean sameAxes = depth == column.rank() || isFlatFor(column);
        boolean sameLayout = (sameAxes && sparse == column.isSparse()) || (isVector() && column.isSparse());
        if (!isPixelsFor(column) && !(sameKind && sameLayout)) {
            throw refusal("which cannot be stored as " + column.signature() + "; cast or reshape it first");
        }
    }

    /** Tells whether one array gives all the elements of a column with several axes. */
    boolean isFlatFor(Column column) {
        return depth == 1 && column.rank() > 1 && column.variableAxes() <= 1;
    }

    /** Tells whether a binary value gives the elements of a uint8 array. */
    boolean isPixelsFor(Column column) {
        return field.dataType().equals(DataTypes.BinaryType)
                && column.type() == ElementType.UINT8
                && !column.isSparse()
                && column.rank() > 0
                && column.variableAxes() <= 1;
    }

    private int[] ownShape() {
        int[] shape = new int[depth];
        Arrays.fill(shape, isVector() ? VectorEncoder.size(field) : Column.VARIABLE);
        return shape;
    }

    private static int[] parseShape(String axes) {
        return Arrays.stream(axes.split(", ?"))
                .mapToInt(axis -> axis.equals("*") ? Column.VARIABLE : Integer.parseInt(axis))
                .toArray();
    }

    private IllegalArgumentException refusal(String fault) {
        return new IllegalArgumentException(
                "column \"" + field.name() + "\" is " + field.dataType().simpleString() + ", " + fault);
    }
}
