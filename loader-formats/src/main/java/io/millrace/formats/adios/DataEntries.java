package io.millrace.formats.adios;

import java.io.IOException;
import java.util.Arrays;

/**
 * Reads the entries of variables and attributes that lie among the data, and turns each into the characteristic set
 * that the index has for it.
 */
final class DataEntries {
    /**
     * One entry.
     *
     * @param label what identifies it
     * @param typeCode its type as stored
     * @param position where it starts
     * @param payloadPosition where its values start
     * @param end where it ends
     * @param itemCount the number of items
     * @param items its characteristics, but for its place and time
     */
    record Entry(
            Index.Label label,
            int typeCode,
            long position,
            long payloadPosition,
            long end,
            int itemCount,
            FieldOutput items) {}

    private static final int ITEMS_PER_AXIS = 3;
    private static final int SET_HEADER_BYTES = 1 + Integer.BYTES;

    private DataEntries() {}

    /** Tells whether the variable entry at which the input stands names time as one of its axes. */
    static boolean hasTimeAxis(FieldInput in) throws IOException {
        in.enter(in.u64() - Long.BYTES);
        label(in, "");
        in.skip(2); // the type, and whether it is used as a dimension
        boolean timed = false;
        int rank = in.u8();
        in.skip(Short.BYTES);
        for (int item = 0; item < ITEMS_PER_AXIS * rank; item++) {
            if (in.flag()) { // Id 0 is time as a local extent, and "not given" elsewhere.
                timed |= in.id() == 0 && item % ITEMS_PER_AXIS == 0;
            } else {
                in.skip(Long.BYTES);
            }
        }
        return timed;
    }

    static Entry variable(FieldInput in, String group) throws IOException {
        long position = in.position();
        long outer = in.enter(in.u64() - Long.BYTES);
        Index.Label label = label(in, group);
        int typeCode = in.u8();
        in.flag();
        int rank = in.u8();
        in.skip(in.u16()); // the dimensions, which the set repeats as numbers
        long setPosition = in.position();
        Characteristics set = Characteristics.read(in, typeCode, false);
        byte[] stored = in.bytesSince(setPosition);
        long payloadPosition = in.position();
        boolean text = set.type == BpType.STRING;
        if ((rank == 0) != (set.dimensions.rank() == 0) || (text ? rank > 0 : set.storedBytes() > in.remaining())) {
            throw in.damaged("the shape of \"" + label.fullName() + "\" does not fit its " + in.remaining() + " bytes");
        }
        FieldOutput items = new FieldOutput(in.encoding());
        if (rank > 0) {
            items.bytes(Arrays.copyOfRange(stored, SET_HEADER_BYTES, stored.length));
        } else if (text) {
            items.u8(Characteristics.VALUE).text(text(in, in.remaining()));
        } else {
            items.u8(Characteristics.VALUE).bytes(in.bytes(set.storedBytes()));
        }
        in.leave(outer);
        int itemCount = rank > 0 ? Byte.toUnsignedInt(stored[0]) : 1;
        return new Entry(label, typeCode, position, payloadPosition, in.position(), itemCount, items);
    }

    static Entry attribute(FieldInput in, String group) throws IOException {
        long position = in.position();
        long outer = in.enter(in.u32());
        Index.Label label = label(in, group);
        FieldOutput items = new FieldOutput(in.encoding());
        int typeCode = BpType.REFERENCE;
        int itemCount = 1;
        if (in.flag()) {
            items.u8(Characteristics.REFERENCE).id(in.id());
        } else {
            typeCode = in.u8();
            itemCount = value(in, typeCode, items);
        }
        in.leave(outer);
        return new Entry(label, typeCode, position, in.position(), in.position(), itemCount, items);
    }

    /** Writes the items for an attribute's value, and returns their number. */
    private static int value(FieldInput in, int typeCode, FieldOutput items) throws IOException {
        long length = in.u32();
        if (typeCode == BpType.STRING_ARRAY) {
            elementCount(items, length).u8(Characteristics.VALUE);
            for (long left = length; left > 0; left--) {
                items.text(text(in, in.u32()));
            }
            return 2;
        }
        BpType type = BpType.of(typeCode, in);
        if (type == BpType.STRING) {
            items.u8(Characteristics.VALUE).text(text(in, length));
            return 1;
        }
        long count = length / type.storedBytes();
        (count == 1 ? items : elementCount(items, count))
                .u8(Characteristics.VALUE)
                .bytes(in.bytes(count * type.storedBytes()));
        return count == 1 ? 1 : 2;
    }

    private static FieldOutput elementCount(FieldOutput items, long count) {
        return items.u8(Characteristics.DIMENSIONS)
                .u8(1)
                .u16(ITEMS_PER_AXIS * Long.BYTES)
                .u64(count)
                .u64(0)
                .u64(0);
    }

    private static byte[] text(FieldInput in, long length) throws IOException {
        if (length > FieldOutput.MAX_TEXT_BYTES + 1) {
            throw in.damaged("a string claims " + length + " bytes");
        }
        return Characteristics.untilNul(in.bytes(length));
    }

    private static Index.Label label(FieldInput in, String group) throws IOException {
        return new Index.Label(in.id(), group, in.text(), in.text());
    }
}
