package io.millrace.internal.cursor;

import io.millrace.internal.io.Faults;
import io.millrace.internal.kernel.OutOfLine;
import io.millrace.internal.scan.Lengths;
import io.millrace.source.Source;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A sequence of a source's records, whose columns are located when they are first asked for. */
public abstract class Records {

    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle locating = OutOfLine.find(
            MethodHandles.lookup(), Records.class, "locateUnchecked", Located.class, int.class, long.class);

    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle naming =
            OutOfLine.find(MethodHandles.lookup(), Records.class, "lookUp", int.class, String.class);

    final Source source;
    // Each column's values, and then each column's image files.
    final @Nullable Located[] columns;
    private @Nullable Lengths lengths;

    Records(Source source) {
        this.source = source;
        columns = new Located[2 * source.schema().columns().size()];
    }

    public abstract long size();

    public abstract long id(long position);

    /** Returns the same records for another thread. */
    public abstract Records fork();

    /** Loads a stretch that covers a position. */
    abstract Located locate(int column, long position) throws IOException;

    public final int columnCount() {
        return columns.length / 2;
    }

    /** Returns what stands for the files of an encoded column, where {@link #at} takes a column. */
    public final int indexOfFiles(String column) {
        int index = indexOf(column);
        if (!source.schema().column(index).isEncoded()) {
            throw new IllegalArgumentException("column \"" + column + "\" of " + source.name() + " is not encoded");
        }
        return columnCount() + index;
    }

    /** Returns a column's position in the schema. */
    public final int indexOf(String column) {
        try {
            return (int) naming.invokeExact(this, column);
        } catch (Throwable e) {
            throw OutOfLine.rethrow(e);
        }
    }

    /** Returns where a column's value at a position lies. Damage is an {@link UncheckedIOException}. */
    public final Located.Entry at(int column, long position) {
        Located values = columns[column];
        try {
            if (values == null || !values.covers(position)) {
                values = (Located) locating.invokeExact(this, column, position);
            }
        } catch (Throwable e) {
            throw OutOfLine.rethrow(e);
        }
        return values.entry(position);
    }

    /** Returns the length in samples of the record at a position. */
    public final synchronized int length(long position) {
        if (lengths == null) {
            lengths = new Lengths(source, null);
        }
        try {
            return lengths.of(id(position));
        } catch (IOException | InternalError e) {
            throw failure(e);
        }
    }

    /** Keeps a loop that has read from a file that changed under it from ending as if all were well. */
    public void confirm() {}

    final Located column(int column) {
        Located values = columns[column];
        if (values == null) {
            values = new Located(source, column % columnCount(), column >= columnCount());
            VarHandle.releaseFence();
            columns[column] = values;
        }
        return values;
    }

    /** Prefers a failed read of a mapping, which may be the cause of any other failure. */
    final RuntimeException failure(Throwable thrown) {
        Throwable cause = thrown;
        try {
            Faults.raise();
        } catch (InternalError e) {
            cause = e;
        }
        return Faults.unchecked(cause instanceof InternalError error ? Faults.explain(source.name(), error) : cause);
    }

    final int lookUp(String column) {
        return source.schema().indexOf(column, source.name());
    }

    final Located locateUnchecked(int column, long position) {
        try {
            return locate(column, position);
        } catch (IOException | RuntimeException | InternalError e) {
            throw failure(e);
        }
    }
}
