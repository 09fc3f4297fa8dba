package io.millrace.internal.mill;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a caller has given for one column of a block, as yet unchecked.
 *
 * @param sizes each record's variable axes
 * @param counts for a sparse column, each sample's entries
 * @param indices for a sparse column, each entry's place within its sample
 * @param missing the elements that are missing
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays are borrowed, and never compared.
public record Given(Content content, int[] sizes, int[] counts, int[] indices, BitSet missing) {
    private static final int[] NONE = {};

    /** The elements of all records, one after another. */
    public sealed interface Content {}

    /** Numbers in a buffer that starts at 0. Bytes with no type are signed, unless their column is uint8. */
    public record Numbers(@Nullable ElementType type, Buffer buffer) implements Content {}

    /** Strings, joined in a byte buffer that starts at 0. */
    public record Strings(ByteBuffer bytes, int[] lengths) implements Content {}

    public record Texts(List<String> texts) implements Content {}

    /** An image file for each record of an encoded column: what remains in each buffer. */
    public record ImageFiles(List<ByteBuffer> files) implements Content {}

    public static Given of(Content content) {
        return new Given(content, NONE, NONE, NONE, new BitSet(0));
    }

    /** Refuses values that a column cannot take, and returns the others ready to be copied. */
    ColumnInput checked(Column column, int index, long firstRecord, int records) {
        return column.isEncoded()
                ? ImageInput.of(column, index, firstRecord, records, this)
                : GivenColumn.of(column, index, firstRecord, records, this);
    }
}
