package io.millrace.formats.internal.ipc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the values of one field of one record batch lie. Its buffers are known to be long enough for its length, but
 * the offsets and indices within them are unchecked.
 *
 * @param length the number of values
 * @param nulls how many of them are null
 * @param buffers its buffers in Arrow's order, which starts with the bits that tell values from nulls
 * @param children the arrays of the field's children
 * @param dictionary the values that its numbers stand for, if any
 */
public record ArrowArray(
        long length,
        long nulls,
        List<Range> buffers,
        List<ArrowArray> children,
        @Nullable Dictionary dictionary) {
    public static final int VALIDITY = 0;
    /** The buffer of numbers, bits, offsets or views. */
    public static final int VALUES = 1;
    /** The buffer of the bytes of strings, or of the sizes of list views. */
    public static final int CONTENT = 2;

    /** Some bytes of a file. */
    public record Range(long position, long bytes) {}

    /** The values of a dictionary: those that it had before, if it has been added to, and then some more. */
    public static final class Dictionary {
        final @Nullable Dictionary before;
        final ArrowArray added;
        /** The index of the first value that was added. */
        final long first;

        Dictionary(@Nullable Dictionary before, ArrowArray added) {
            this.before = before;
            this.added = added;
            first = before == null ? 0 : before.first + before.added.length();
        }
    }

    /** Returns where one of its buffers starts. */
    public long position(int buffer) {
        return buffers.get(buffer).position();
    }

    public ArrowArray child(int index) {
        return children.get(index);
    }
}
