package io.millrace.formats.internal.ipc;

import com.google.flatbuffers.FlatBufferBuilder;
import com.google.flatbuffers.Table;
import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.schema.ElementType;
import io.millrace.schema.TimeUnits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;

/** Turns the type of a field into Arrow's metadata, and back. */
final class TypeCodec {
    // Each in the order of Arrow's codes.
    private static final List<ElementType> FLOATS =
            List.of(ElementType.FLOAT16, ElementType.FLOAT32, ElementType.FLOAT64);
    private static final List<TimeUnit> UNITS =
            List.of(TimeUnit.SECONDS, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS);
    private static final Map<ArrowType, Writer> TIMES = times();

    /** A type's code and the offset of its table. */
    record Written(byte code, int table) {}

    private interface Writer {
        Written write(FlatBufferBuilder out);
    }

    private TypeCodec() {}

    static boolean isTime(ArrowType type) {
        return TIMES.containsKey(type);
    }

    /** Writes one of the types that columns are exported as. */
    static Written write(ArrowType type, FlatBufferBuilder out) {
        ElementType element = type.element();
        return switch (type.kind()) {
            case NUMBERS ->
                TIMES.getOrDefault(type, same -> number(element, out)).write(out);
            case BITS -> plain(Type.Bool, out);
            case STRINGS -> plain(element == ElementType.TEXT ? Type.Utf8 : Type.Binary, out);
            case LIST -> plain(Type.List, out);
            case FIXED_LIST -> new Written(Type.FixedSizeList, FixedSizeList.createFixedSizeList(out, type.width()));
            case STRUCT -> plain(Type.Struct_, out);
            default -> throw new IllegalArgumentException(type + " is never written");
        };
    }

    /** Reads a type, or throws {@link IllegalArgumentException}. */
    static ArrowType read(Field field) {
        return switch (field.typeType()) {
            case Type.Null -> ArrowType.of(Kind.NULL, 0);
            case Type.Bool -> ArrowType.of(ElementType.BOOL);
            case Type.Int -> wideInteger(table(field, new Int()));
            case Type.FloatingPoint ->
                ArrowType.of(FLOATS.get(table(field, new FloatingPoint()).precision()));
            case Type.Decimal -> decimal(table(field, new Decimal()));
            case Type.Date -> date(table(field, new Date()).unit());
            case Type.Time -> timeOfDay(UNITS.get(table(field, new Time()).unit()));
            case Type.Duration ->
                longs(TimeUnits.duration(UNITS.get(table(field, new Duration()).unit())));
            case Type.Timestamp -> timestamp(table(field, new Timestamp()));
            case Type.Interval ->
                ArrowType.of(
                        Kind.INTERVALS,
                        List.of(4, 8, 16).get(table(field, new Interval()).unit()));
            case Type.Utf8 -> ArrowType.of(ElementType.TEXT);
            case Type.Binary -> ArrowType.of(ElementType.BYTES);
            case Type.LargeUtf8 -> new ArrowType(Kind.STRINGS, ElementType.TEXT, Long.BYTES, 0, "");
            case Type.LargeBinary -> ArrowType.of(Kind.STRINGS, Long.BYTES);
            case Type.Utf8View -> new ArrowType(Kind.STRING_VIEWS, ElementType.TEXT, 16, 0, "");
            case Type.BinaryView -> ArrowType.of(Kind.STRING_VIEWS, 16);
            case Type.FixedSizeBinary ->
                sized(Kind.FIXED_BYTES, table(field, new FixedSizeBinary()).byteWidth());
            case Type.List -> ArrowType.LIST;
            case Type.LargeList -> ArrowType.of(Kind.LIST, Long.BYTES);
            case Type.ListView -> ArrowType.of(Kind.LIST_VIEW, Integer.BYTES);
            case Type.LargeListView -> ArrowType.of(Kind.LIST_VIEW, Long.BYTES);
            case Type.FixedSizeList ->
                sized(Kind.FIXED_LIST, table(field, new FixedSizeList()).listSize());
            case Type.Map -> ArrowType.of(Kind.MAP, Integer.BYTES);
            case Type.Struct_ -> ArrowType.STRUCT;
            case Type.RunEndEncoded -> ArrowType.of(Kind.RUNS, 0);
            case Type.Union ->
                ArrowType.of(
                        table(field, new Union()).mode() == UnionMode.Dense ? Kind.DENSE_UNION : Kind.SPARSE_UNION, 0);
            default -> throw new IllegalArgumentException("a field has the unknown type " + field.typeType());
        };
    }

    static ArrowType integer(Int type) {
        return ArrowType.of(ElementType.parse((type.isSigned() ? "int" : "uint") + type.bitWidth()));
    }

    /** Polars also writes integers of 128 bits. The signed ones lie as decimals do. */
    private static ArrowType wideInteger(Int type) {
        return type.bitWidth() == 128
                ? ArrowType.of(type.isSigned() ? Kind.DECIMALS : Kind.FIXED_BYTES, 16)
                : integer(type);
    }

    private static Map<ArrowType, Writer> times() {
        Map<ArrowType, Writer> times = new HashMap<>();
        times.put(date(DateUnit.DAY), out -> new Written(Type.Date, Date.createDate(out, DateUnit.DAY)));
        for (TimeUnit unit : UNITS) {
            short code = (short) UNITS.indexOf(unit);
            ArrowType time = timeOfDay(unit);
            times.put(time, out -> new Written(Type.Time, Time.createTime(out, code, time.width() * Byte.SIZE)));
            times.put(
                    longs(TimeUnits.duration(unit)),
                    out -> new Written(Type.Duration, Duration.createDuration(out, code)));
            times.put(
                    longs(TimeUnits.local(unit)),
                    out -> new Written(Type.Timestamp, Timestamp.createTimestamp(out, code, 0)));
            times.put(
                    longs(TimeUnits.instant(unit)),
                    out -> new Written(Type.Timestamp, Timestamp.createTimestamp(out, code, out.createString("UTC"))));
        }
        return times;
    }

    private static Written number(ElementType type, FlatBufferBuilder out) {
        return type.isFloat()
                ? new Written(Type.FloatingPoint, FloatingPoint.createFloatingPoint(out, (short) FLOATS.indexOf(type)))
                : new Written(Type.Int, Int.createInt(out, type.bytes() * Byte.SIZE, type.min() < 0));
    }

    private static Written plain(byte code, FlatBufferBuilder out) {
        out.startTable(0);
        return new Written(code, out.endTable());
    }

    private static ArrowType date(short unit) {
        return unit == DateUnit.DAY
                ? ints(TimeUnits.local(TimeUnit.DAYS))
                : longs(TimeUnits.local(TimeUnit.MILLISECONDS));
    }

    private static ArrowType timeOfDay(TimeUnit unit) {
        return unit.compareTo(TimeUnit.MILLISECONDS) >= 0
                ? ints(TimeUnits.timeOfDay(unit))
                : longs(TimeUnits.timeOfDay(unit));
    }

    private static ArrowType timestamp(Timestamp type) {
        TimeUnit unit = UNITS.get(type.unit());
        return longs(
                type.timezone() == null || type.timezone().isEmpty() ? TimeUnits.local(unit) : TimeUnits.instant(unit));
    }

    private static ArrowType ints(String unit) {
        return new ArrowType(Kind.NUMBERS, ElementType.INT32, Integer.BYTES, 0, unit);
    }

    private static ArrowType longs(String unit) {
        return new ArrowType(Kind.NUMBERS, ElementType.INT64, Long.BYTES, 0, unit);
    }

    private static ArrowType decimal(Decimal type) {
        if (!List.of(32, 64, 128, 256).contains(type.bitWidth()) || type.scale() != (byte) type.scale()) {
            throw new IllegalArgumentException(
                    "a decimal has " + type.bitWidth() + " bits and a scale of " + type.scale());
        }
        return new ArrowType(Kind.DECIMALS, ElementType.BYTES, type.bitWidth() / Byte.SIZE, type.scale(), "");
    }

    private static ArrowType sized(Kind kind, int size) {
        if (size < 0) {
            throw new IllegalArgumentException("a field has the size " + size);
        }
        return ArrowType.of(kind, size);
    }

    private static <T extends Table> T table(Field field, T empty) {
        if (field.type(empty) == null) {
            throw new IllegalArgumentException("a field has no type");
        }
        return empty;
    }
}
