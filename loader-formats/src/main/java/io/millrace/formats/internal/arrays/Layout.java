package io.millrace.formats.internal.arrays;

import io.millrace.schema.Limits;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the columns lie within a record, built from the inside out. Immutable. A layout past the {@link Limits} is an
 * {@link IllegalArgumentException}.
 */
public final class Layout {
    private final int bytes;
    private final List<Member> members;

    private Layout(long bytes, List<Member> members) {
        if (bytes < 0 || bytes > Limits.RECORD_BYTES) {
            throw new IllegalArgumentException("a record of " + bytes + " bytes is past the limit of 1 GiB");
        }
        this.bytes = (int) bytes;
        this.members = members;
    }

    /** Returns the layout of one element, in a column of this name. */
    public static Layout of(String name, Encoding encoding) {
        return new Layout(encoding.bytes(), List.of(new Member(name, encoding)));
    }

    /** Returns bytes that belong to no column. */
    public static Layout padding(int bytes) {
        return new Layout(bytes, List.of());
    }

    /** Returns some layouts one after another. */
    public static Layout joined(List<Layout> parts) {
        long bytes = 0;
        List<Member> members = new ArrayList<>();
        for (Layout part : parts) {
            for (Member member : part.members) {
                members.add(member.movedBy((int) bytes));
            }
            bytes += part.bytes;
        }
        return new Layout(bytes, members);
    }

    /** Returns a row-major array of this layout, which puts its axes in front of each column's. */
    public Layout repeated(List<Long> shape) {
        Layout layout = this;
        for (int axis = shape.size() - 1; axis >= 0; axis--) {
            layout = layout.repeated(shape.get(axis));
        }
        return layout;
    }

    public int bytes() {
        return bytes;
    }

    List<Member> members() {
        return members;
    }

    private Layout repeated(long count) {
        if (count < 0 || count > Limits.RECORD_BYTES) {
            throw new IllegalArgumentException("an axis of size " + count + " is past the limit of 1 GiB for a record");
        }
        return new Layout(
                count * bytes,
                members.stream()
                        .map(member -> member.repeated((int) count, bytes))
                        .toList());
    }
}
