package io.millrace.formats.internal.unindexed;

import io.millrace.Dataset;
import io.millrace.Value;
import io.millrace.WriteOptions;
import io.millrace.formats.internal.Task;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.source.AtomicFile;
import io.millrace.source.Conversion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Writes little-endian words and values to a file. A number that would change is refused, naming its column. */
public final class ValueOutput {
    private static final int BUFFER_BYTES = 64 << 10;

    private final AtomicFile file;
    private final String refusalPrefix;
    private final byte[] bytes = new byte[BUFFER_BYTES];
    private final UnsafeBuffer buffer = new UnsafeBuffer(bytes);
    private int usedBytes;

    /** Writes a file's content, and tells a task how many records are done. */
    @FunctionalInterface
    public interface Content {
        void writeTo(ValueOutput out, Task task) throws IOException;
    }

    private ValueOutput(AtomicFile file, String source, String format) {
        this.file = file;
        refusalPrefix = source + " cannot be written as " + format + ": ";
    }

    /** Writes a dataset atomically. Refusals call its new format {@code format}. */
    public static void write(Dataset data, Path path, WriteOptions options, String format, Content content)
            throws IOException {
        Task task = new Task(options.progress(), "Writing", path, data.size());
        try (AtomicFile file = AtomicFile.create(path, options.replace())) {
            ValueOutput out = new ValueOutput(file, data.name(), format);
            out.checkNothingIsMissing(data);
            content.writeTo(out, task);
            out.flush();
            file.commit();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        task.finish();
    }

    public long position() {
        return file.position() + usedBytes;
    }

    /** Writes the low 32 bits. */
    public void putInt(long value) throws IOException {
        buffer.putInt(take(Integer.BYTES), (int) value);
    }

    public void putLong(long value) throws IOException {
        buffer.putLong(take(Long.BYTES), value);
    }

    public void putBytes(byte... more) throws IOException {
        flush();
        file.write(more);
    }

    /** Writes elements {@code from} to {@code to} (exclusive) of a record's value, as a type at least as precise. */
    public void putElements(Value value, int from, int to, ElementType type, long record) throws IOException {
        ElementType stored = value.column().type();
        DirectBuffer source = value.asDirectBuffer();
        Conversion conversion = new Conversion(stored, type);
        for (int first = from, count; first < to; first += count) {
            count = Math.min(to - first, BUFFER_BYTES / type.bytes());
            int misfit = conversion.run(source, first * stored.bytes(), count, buffer, take(count * type.bytes()));
            if (misfit != Conversion.ALL_FIT) {
                throw refusal(
                        value.column(),
                        "holds " + value.getNumber(first + misfit) + " in record " + record + ", which " + type
                                + " cannot");
            }
        }
    }

    /** Replaces bytes that were written earlier. */
    public void overwrite(long position, byte[] replacement) throws IOException {
        flush();
        file.overwrite(position, ByteBuffer.wrap(replacement));
    }

    public DataException refusal(Column column, String fault) {
        return refusal("column \"" + column.name() + "\" (" + column.signature() + ") " + fault);
    }

    public DataException refusal(String fault) {
        return new DataException(refusalPrefix + fault + "; write a .mill file instead");
    }

    /** Refuses a dataset with missing values, which the format could not tell from other NaNs. */
    private void checkNothingIsMissing(Dataset data) throws IOException {
        for (int index = 0; index < data.schema().columns().size(); index++) {
            String name = data.schema().column(index).name();
            long missing =
                    data.source().marksMissing(index) ? data.statistics(name).missing() : 0;
            if (missing > 0) {
                throw new DataException(refusalPrefix + "column \"" + name + "\" has missing values (" + missing
                                + "), which the format cannot mark; write a .mill file, or "
                                + Remedy.HANDLE_MISSING_IN_DATASET)
                        .proposing(Remedy.HANDLE_MISSING_IN_DATASET);
            }
        }
    }

    private void flush() throws IOException {
        file.write(bytes, 0, usedBytes);
        usedBytes = 0;
    }

    private int take(int length) throws IOException {
        if (length > BUFFER_BYTES - usedBytes) {
            flush();
        }
        usedBytes += length;
        return usedBytes - length;
    }
}
