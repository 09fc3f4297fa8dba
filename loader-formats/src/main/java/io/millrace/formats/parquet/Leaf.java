package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Decimals;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.HuggingFace;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.TimeUnits;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A leaf of the schema: the element type that holds its values without loss, and how they become cells. */
final class Leaf {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    private final ColumnDescriptor column;
    private final PrimitiveTypeName stored;
    private final @Nullable LogicalTypeAnnotation logical;
    private final ElementType type;
    private final TimeUnit int96Unit;
    private final String unit;

    /**
     * Takes what the values count by the file's Arrow schema, if anything.
     *
     * @param asJson whether they will be written as JSON, whose numbers may have any digits
     */
    Leaf(SchemaNode leaf, String arrowUnit, Request request, boolean asJson) {
        column = leaf.descriptor();
        PrimitiveType primitive = column.getPrimitiveType();
        stored = primitive.getPrimitiveTypeName();
        logical = primitive.getLogicalTypeAnnotation();
        type = logical instanceof DecimalLogicalTypeAnnotation decimal
                ? asJson ? ElementType.TEXT : Decimals.type(leaf.name(), decimal.getScale(), request)
                : elementType();
        // Nanoseconds since 1970 fit int64 only from 1677 to 2262.
        boolean coarse = asJson
                || request.fallsBack(leaf.name())
                || request.clock(leaf.name()).equals(Optional.of(TimeUnit.MICROSECONDS));
        int96Unit = coarse ? TimeUnit.MICROSECONDS : TimeUnit.NANOSECONDS;
        unit = unit(arrowUnit);
    }

    ElementType type() {
        return type;
    }

    ColumnDescriptor column() {
        return column;
    }

    /** Returns the bytes of a value in the plain encoding, or -1 if they vary. A bool takes a byte. */
    int width() {
        return switch (stored) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Long.BYTES + Integer.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> column.getPrimitiveType().getTypeLength();
            case BINARY -> -1;
        };
    }

    /** Returns the heading of its values. It declares nothing if the file says that there are only nulls. */
    Heading heading(String name, HuggingFace features) {
        Column declared = Heading.inLists(name, type, column.getMaxRepetitionLevel());
        return logical instanceof UnknownLogicalTypeAnnotation
                ? Heading.inferred(name)
                : Heading.of(features.apply(unit.isEmpty() ? declared : declared.withUnit(unit)));
    }

    /** Adds the next values. */
    void copy(Values values, int count, Cells cells) throws IOException {
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            copyDecimals(values, count, decimal.getScale(), cells);
        } else if (!type.isNumeric()) {
            values.strings(count, cells::addString);
        } else if (stored == PrimitiveTypeName.INT96) {
            for (ByteBuffer times = values.numbers(count); times.hasRemaining(); ) {
                addTimestamp(times.getLong(), times.getInt() - JULIAN_DAY_OF_1970, cells);
            }
        } else {
            ByteBuffer numbers = values.numbers(count);
            // Integers of 8 and 16 bits are stored in 32.
            ElementType width =
                    stored == PrimitiveTypeName.INT32 && type != ElementType.UINT32 ? ElementType.INT32 : type;
            cells.addNumbers(width, numbers.array(), numbers.arrayOffset(), count);
        }
    }

    private ElementType elementType() {
        if (logical instanceof IntLogicalTypeAnnotation integer) {
            return ElementType.parse((integer.isSigned() ? "int" : "uint") + integer.getBitWidth());
        }
        if (logical instanceof Float16LogicalTypeAnnotation) {
            return ElementType.FLOAT16;
        }
        boolean text = logical instanceof StringLogicalTypeAnnotation
                || logical instanceof EnumLogicalTypeAnnotation
                || logical instanceof JsonLogicalTypeAnnotation;
        return switch (stored) {
            case BOOLEAN -> ElementType.BOOL;
            case INT32 -> ElementType.INT32;
            case INT64, INT96 -> ElementType.INT64;
            case FLOAT -> ElementType.FLOAT32;
            case DOUBLE -> ElementType.FLOAT64;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> text ? ElementType.TEXT : ElementType.BYTES;
        };
    }

    private String unit(String arrowUnit) {
        if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
            return new TimeUnits.Clock(timeUnit(timestamp.getUnit()), timestamp.isAdjustedToUTC()).toString();
        }
        if (logical instanceof TimeLogicalTypeAnnotation time) {
            return TimeUnits.timeOfDay(timeUnit(time.getUnit()));
        }
        if (logical instanceof DateLogicalTypeAnnotation) {
            return TimeUnits.local(TimeUnit.DAYS);
        }
        if (stored == PrimitiveTypeName.INT96) {
            return TimeUnits.local(int96Unit);
        }
        return type.isInteger() ? arrowUnit : "";
    }

    private void copyDecimals(Values values, int count, int scale, Cells cells) throws IOException {
        if (stored == PrimitiveTypeName.INT32 || stored == PrimitiveTypeName.INT64) {
            for (ByteBuffer numbers = values.numbers(count); numbers.hasRemaining(); ) {
                long unscaled = stored == PrimitiveTypeName.INT32 ? numbers.getInt() : numbers.getLong();
                Decimals.add(BigDecimal.valueOf(unscaled, scale), type, cells);
            }
        } else {
            values.strings(
                    count,
                    (bytes, offset, length) ->
                            Decimals.add(new BigDecimal(new BigInteger(bytes, offset, length), scale), type, cells));
        }
    }

    private void addTimestamp(long nanosOfDay, long days, Cells cells) {
        OptionalLong count = new TimeUnits.Time(Instant.ofEpochSecond(TimeUnit.DAYS.toSeconds(days), nanosOfDay), false)
                .exactlyIn(int96Unit);
        if (count.isEmpty() && int96Unit != TimeUnit.NANOSECONDS) {
            throw new UnfitException("its timestamps need both nanoseconds and more years than int64 holds of those");
        }
        if (count.isEmpty()) {
            cells.fallBack();
        }
        cells.addInteger(count.orElse(0));
    }

    private static TimeUnit timeUnit(LogicalTypeAnnotation.TimeUnit unit) {
        return TimeUnit.valueOf(unit.name() + "ECONDS");
    }
}
