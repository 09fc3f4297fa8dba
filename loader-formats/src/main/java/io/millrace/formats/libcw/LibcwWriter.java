package io.millrace.formats.libcw;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Value;
import io.millrace.WriteOptions;
import io.millrace.formats.internal.Task;
import io.millrace.formats.internal.unindexed.ValueOutput;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes a dataset as a libcw file in one pass, and then fills in the header's ranges. */
final class LibcwWriter {
    private static final int PROGRESS_RECORDS = 1 << 12;

    private final Dataset data;
    private final ValueOutput out;
    private final LibcwColumn[] descriptors;

    private LibcwWriter(Dataset data, ValueOutput out) throws IOException {
        this.data = data;
        this.out = out;
        List<Column> columns = data.schema().columns();
        if (columns.isEmpty() || data.size() > ElementType.UINT32.max()) {
            throw out.refusal("the format needs a column, and holds fewer than 2^32 records");
        }
        long[] ids = ids(columns);
        descriptors = new LibcwColumn[columns.size()];
        for (int index = 0; index < descriptors.length; index++) {
            descriptors[index] = new LibcwColumn(stored(columns.get(index)), ids[index]);
        }
    }

    static void write(Dataset data, Path path, WriteOptions options) throws IOException {
        ValueOutput.write(
                data, path, options, "a libcw dataset", (out, task) -> new LibcwWriter(data, out).writeAll(task));
    }

    /** Keeps each column's id. One that has none, or repeats an earlier column's, gets the lowest that is free. */
    private static long[] ids(List<Column> columns) {
        Set<Long> taken = new HashSet<>();
        long[] ids = new long[columns.size()];
        for (int index = 0; index < ids.length; index++) {
            long own = Libcw.id(columns.get(index)).orElse(-1);
            ids[index] = taken.add(own) ? own : -1;
        }
        long free = 0;
        for (int index = 0; index < ids.length; index++) {
            for (; ids[index] < 0; free++) {
                ids[index] = taken.contains(free) ? -1 : free;
            }
        }
        return ids;
    }

    private Column stored(Column column) throws DataException {
        if (column.isSparse() || !column.type().isNumeric()) {
            throw out.refusal(column, "is not made of dense numbers, which are all that the format holds");
        }
        if (Arrays.stream(column.shape()).anyMatch(size -> size == 0)) {
            throw out.refusal(column, "has a fixed size of 0, which the format takes to mean variable");
        }
        Attribute repeated = column.attributes().get(Libcw.LABEL);
        String label = repeated != null && column.name().startsWith(repeated.value() + "#")
                ? repeated.value().toString()
                : column.name();
        if (label.getBytes(StandardCharsets.UTF_8).length > LibcwColumn.MAX_LABEL_BYTES) {
            throw out.refusal(column, "has a name longer than the 255 bytes that libcw reads");
        }
        ElementType type = column.type().isInteger()
                ? ElementType.INT32
                : column.type() == ElementType.FLOAT64 ? ElementType.FLOAT64 : ElementType.FLOAT32;
        if ((long) column.fixedElements() * type.bytes() > Limits.RECORD_BYTES) {
            throw out.refusal(column, "would pass the limit of 1 GiB for a record");
        }
        return Column.of(label, type, column.rank() == 0 ? new int[] {1} : column.shape());
    }

    private void writeAll(Task task) throws IOException {
        out.putInt(data.size());
        out.putInt(descriptors.length);
        for (LibcwColumn descriptor : descriptors) {
            out.putBytes(descriptor.encode());
        }
        for (Cursor cursor = data.cursor(); cursor.next(); ) {
            out.putInt(payloadBytes(cursor));
            for (int index = 0; index < descriptors.length; index++) {
                writeValue(cursor.value(index), descriptors[index], cursor.id());
            }
            if (cursor.id() % PROGRESS_RECORDS == 0) {
                task.reach(cursor.id());
            }
        }
        long position = LibcwHeader.COUNTS_BYTES;
        for (LibcwColumn descriptor : descriptors) {
            byte[] bytes = descriptor.encode();
            out.overwrite(position, bytes);
            position += bytes.length;
        }
    }

    private long payloadBytes(Cursor cursor) throws DataException {
        long bytes = 0;
        for (int index = 0; index < descriptors.length; index++) {
            Column column = descriptors[index].column();
            Value value = cursor.value(index);
            bytes += (long) column.variableAxes() * Integer.BYTES
                    + (long) value.count() * column.type().bytes();
            if (bytes > Limits.RECORD_BYTES) {
                throw out.refusal(value.column(), "takes record " + cursor.id() + " past the limit of 1 GiB");
            }
        }
        return bytes;
    }

    private void writeValue(Value value, LibcwColumn descriptor, long record) throws IOException {
        Column column = descriptor.column();
        for (int axis = 0; axis < column.rank(); axis++) {
            if (column.size(axis) == Column.VARIABLE) {
                out.putInt(value.size(axis));
                descriptor.noteSize(axis, value.size(axis));
            }
        }
        out.putElements(value, 0, value.count(), column.type(), record);
        descriptor.noteElements(value);
    }
}
