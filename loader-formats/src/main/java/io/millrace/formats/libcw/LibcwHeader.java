package io.millrace.formats.libcw;

import io.millrace.formats.internal.UniqueNames;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What precedes a file's records.
 *
 * @param records the stated count, which libcw leaves at 0 until it closes the file
 * @param descriptors one for each column
 * @param bytes the header's length
 */
record LibcwHeader(long records, List<LibcwColumn> descriptors, long bytes) {
    static final int COUNTS_BYTES = 8;

    /** Tells whether a file's first bytes are two counts and a consistent descriptor. There is no magic number. */
    static boolean recognizes(ByteBuffer head) {
        if (head.limit() < COUNTS_BYTES || !isColumnCount(head.getInt(Integer.BYTES))) {
            return false;
        }
        try {
            return LibcwColumn.read(head.position(COUNTS_BYTES)).isTyped() || head.getInt(0) == 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    static LibcwHeader read(DataFile file) throws IOException {
        ByteBuffer counts = file.read(0, COUNTS_BYTES);
        long records = Integer.toUnsignedLong(counts.getInt());
        int columns = counts.getInt();
        if (!isColumnCount(columns)) {
            throw damaged(
                    file, "it claims " + Integer.toUnsignedString(columns) + " columns, not 1 to " + Limits.COLUMNS);
        }
        List<LibcwColumn> descriptors = new ArrayList<>();
        long position = COUNTS_BYTES;
        while (descriptors.size() < columns) {
            ByteBuffer bytes = file.read(position, Math.min(LibcwColumn.MAX_BYTES, file.size() - position));
            try {
                descriptors.add(LibcwColumn.read(bytes));
            } catch (IllegalArgumentException e) {
                throw damaged(
                        file,
                        "the descriptor of column " + descriptors.size() + " at byte " + position + " is wrong: "
                                + e.getMessage());
            }
            position += bytes.position();
        }
        for (LibcwColumn descriptor : descriptors) {
            if (!descriptor.isTyped() && position < file.size()) {
                throw damaged(
                        file,
                        "column \"" + descriptor.column().name() + "\" has no type, as when a writer leaves it out of"
                                + " the first record");
            }
        }
        return new LibcwHeader(records, descriptors, position);
    }

    /** Tells whether the writer began its first record but never closed the file. */
    boolean isUnfinished() {
        return records == 0 && descriptors.stream().allMatch(LibcwColumn::isTyped);
    }

    Schema schema() {
        UniqueNames names = new UniqueNames();
        List<Column> columns = new ArrayList<>();
        for (LibcwColumn descriptor : descriptors) {
            Column column = Libcw.withId(descriptor.column(), descriptor.id());
            String name = names.next(column.name());
            columns.add(
                    name.equals(column.name())
                            ? column
                            : column.withName(name).withAttribute(Libcw.LABEL, Attribute.of(column.name())));
        }
        return Schema.of(columns);
    }

    private static boolean isColumnCount(int columns) {
        return columns > 0 && columns <= Limits.COLUMNS;
    }

    private static DataException damaged(DataFile file, String fault) {
        return new DataException(
                file.path() + ": " + fault + "; it is damaged or no libcw dataset, so restore it from a copy");
    }
}
