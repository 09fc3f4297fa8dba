package io.millrace.schema;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The name, element type and shape of one value in every record. Immutable. */
public final class Column {
    /** In a shape, an axis whose size differs from record to record. */
    public static final int VARIABLE = -1;

    /** The attribute that lists what the numbers 0, 1, 2 and so on stand for. */
    public static final String CLASSES = "classes";

    /** The attribute that says what the numbers count, as in {@code days since 1970-01-01}. */
    public static final String UNIT = "unit";

    private final String name;
    private final ElementType type;
    private final int[] shape;
    private final Kind kind;
    private final Map<String, Attribute> attributes;
    private final List<Double> histogramBreaks;

    private enum Kind {
        DENSE,
        SPARSE,
        ENCODED
    }

    private Column(
            String name,
            ElementType type,
            int[] shape,
            Kind kind,
            Map<String, Attribute> attributes,
            List<Double> histogramBreaks) {
        this.name = name;
        this.type = type;
        this.shape = shape;
        this.kind = kind;
        this.attributes = attributes;
        this.histogramBreaks = histogramBreaks;
        if (name.length() > Limits.NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "a column's name has " + name.length() + " characters; the limit is " + Limits.NAME_LENGTH);
        }
        require(shape.length <= Limits.RANK, "has more than " + Limits.RANK + " axes");
        require(Arrays.stream(shape).allMatch(size -> size >= VARIABLE), "has an axis of negative size");
        require(type.isNumeric() || !isSparse(), "is sparse, so it must be numeric");
        require(
                !isEncoded() || (isImage() && shape.length == 3),
                "is encoded, so it must be uint8 with a height, a width and 1 to 4 channels");
        require(type.isNumeric() || histogramBreaks.isEmpty(), "has a histogram, so it must be numeric");
        double bytes = type.bytes();
        for (int size : shape) {
            bytes *= Math.max(size, 1);
        }
        require(isSparse() || bytes <= Limits.RECORD_BYTES, "needs more than the limit of 1 GiB for a record");
    }

    /** Returns a dense column. No shape means a scalar; any axis may be {@link #VARIABLE}. */
    public static Column of(String name, ElementType type, int... shape) {
        return new Column(name, type, shape.clone(), Kind.DENSE, Map.of(), List.of());
    }

    /**
     * Returns a column whose value is a list of samples, each a list of (index, value) pairs with indices below
     * {@code dimension}. Its shape is {@code [VARIABLE, dimension]}.
     */
    public static Column sparse(String name, ElementType type, int dimension) {
        if (dimension < 0) {
            throw new IllegalArgumentException("sparse column \"" + name + "\" has a negative dimension");
        }
        return new Column(name, type, new int[] {VARIABLE, dimension}, Kind.SPARSE, Map.of(), List.of());
    }

    /**
     * Returns this column of images, stored as image files such as JPEG. That is storage only: whatever reads the column
     * gets pixels, through {@code loader-images}.
     */
    public Column encoded() {
        require(!isSparse(), "is sparse, so it cannot be encoded");
        return new Column(name, type, shape, Kind.ENCODED, attributes, histogramBreaks);
    }

    /** Returns this column with its values stored as they are read. */
    public Column decoded() {
        return isEncoded() ? new Column(name, type, shape, Kind.DENSE, attributes, histogramBreaks) : this;
    }

    public Column withName(String newName) {
        return new Column(newName, type, shape, kind, attributes, histogramBreaks);
    }

    public Column withType(ElementType newType) {
        return new Column(name, newType, shape, newType == type ? kind : decoded().kind, attributes, histogramBreaks);
    }

    public Column withAttribute(String key, Attribute value) {
        return withAttributes(Map.of(key, value));
    }

    /** Adds attributes, replacing those of the same names. */
    public Column withAttributes(Map<String, Attribute> added) {
        Map<String, Attribute> all = new LinkedHashMap<>(attributes);
        all.putAll(added);
        return new Column(name, type, shape, kind, Collections.unmodifiableMap(all), histogramBreaks);
    }

    /** Names what the numbers 0, 1, 2 and so on stand for. */
    public Column withClasses(List<String> names) {
        return withAttribute(CLASSES, new Attribute(ElementType.TEXT, names));
    }

    /** Says what the numbers count. */
    public Column withUnit(String unit) {
        return withAttribute(UNIT, Attribute.of(unit));
    }

    /** Takes another column's classes and unit, where this one has none of its own. */
    public Column withMeaningOf(Column model) {
        Column column = this;
        for (String key : Agreement.MEANING) {
            Attribute theirs = model.attributes.get(key);
            if (theirs != null && !attributes.containsKey(key)) {
                column = column.withAttribute(key, theirs);
            }
        }
        return column;
    }

    /** Asks for a {@linkplain Statistics#histogram() histogram} with these ascending breaks. */
    public Column withHistogram(double... breaks) {
        for (int i = 0; i < breaks.length; i++) {
            require(
                    Double.isFinite(breaks[i]) && (i == 0 || breaks[i - 1] < breaks[i]),
                    "needs finite, ascending histogram breaks");
        }
        return new Column(
                name,
                type,
                shape,
                kind,
                attributes,
                Arrays.stream(breaks).boxed().toList());
    }

    public String name() {
        return name;
    }

    public ElementType type() {
        return type;
    }

    /** Returns a copy of the shape. */
    public int[] shape() {
        return shape.clone();
    }

    public int rank() {
        return shape.length;
    }

    /** Returns the size of an axis, or {@link #VARIABLE}. */
    public int size(int axis) {
        return shape[axis];
    }

    public boolean isSparse() {
        return kind == Kind.SPARSE;
    }

    /** Tells whether the values are {@linkplain #encoded stored as image files}. */
    public boolean isEncoded() {
        return kind == Kind.ENCODED;
    }

    /** Tells whether the values can be images: uint8 with a height, a width, and perhaps 1 to 4 channels. */
    public boolean isImage() {
        return type == ElementType.UINT8
                && !isSparse()
                && (shape.length == 2 || (shape.length == 3 && shape[2] >= 1 && shape[2] <= 4));
    }

    /** Tells whether every record's value takes the same number of bytes, once it is decoded. */
    public boolean isFixed() {
        return type.isNumeric() && variableAxes() == 0;
    }

    /** Returns how many axes are {@link #VARIABLE}. */
    public int variableAxes() {
        int count = 0;
        for (int size : shape) {
            count += size == VARIABLE ? 1 : 0;
        }
        return count;
    }

    /** Returns the product of the axes that do not vary: for a fixed column, the elements of a value. */
    public int fixedElements() {
        int product = 1;
        for (int size : shape) {
            product *= size == VARIABLE ? 1 : size;
        }
        return product;
    }

    public Map<String, Attribute> attributes() {
        return attributes;
    }

    /** Returns the names of the classes, by number; none if the numbers stand for no classes. */
    public List<String> classes() {
        Attribute classes = attributes.get(CLASSES);
        return classes == null
                ? List.of()
                : classes.elements().stream().map(String::valueOf).toList();
    }

    /** Returns what the numbers count, if that is known. */
    public Optional<String> unit() {
        return Optional.ofNullable(attributes.get(UNIT)).map(unit -> String.valueOf(unit.value()));
    }

    /** Returns the breaks of the histogram; none if the column keeps no histogram. */
    public List<Double> histogramBreaks() {
        return histogramBreaks;
    }

    /** Returns the type and shape, as in {@code uint16[*]}. */
    public String signature() {
        String axes = Arrays.stream(shape)
                .mapToObj(size -> size == VARIABLE ? "*" : Integer.toString(size))
                .collect(Collectors.joining(",", "[", "]"));
        return (isSparse() ? "sparse " : "") + type + (shape.length == 0 ? "" : axes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (other == this) {
            return true;
        }
        return other instanceof Column that
                && name.equals(that.name)
                && type == that.type
                && Arrays.equals(shape, that.shape)
                && kind == that.kind
                && attributes.equals(that.attributes)
                && histogramBreaks.equals(that.histogramBreaks);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, signature());
    }

    @Override
    public String toString() {
        return name + " " + signature() + (isEncoded() ? " encoded" : "");
    }

    private void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException("column \"" + name + "\" " + fault);
        }
    }
}
