package io.millrace;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.memory.Faults;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.Composites;
import io.millrace.source.Spans;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Copies one column's values to arrays, and notices if their file has been cut short meanwhile. */
final class Copier {
    private final byte[] scratch = new byte[1];
    private @Nullable Conversion conversion;

    /** What copying numbers needs; made on first use. */
    private record Conversion(Converter converter, Arithmetic none, Destination destination) {}

    /** Copies an entry's numbers, and returns the first that does not fit, or {@link Converter#ALL_FIT}. */
    int copyNumbers(Spans spans, int entry, int count, ElementType to, Object array, int offset) {
        ElementType from = spans.column().type();
        Conversion how = conversion;
        if (how == null || how.converter().to() != to) {
            Arithmetic none = Arithmetic.none();
            how = new Conversion(new Converter(from, to, none), none, new Destination());
            conversion = how;
        }
        DirectBuffer buffer = spans.buffer(entry);
        int start = spans.offset(entry);
        try {
            int misfit = how.converter()
                    .copy(buffer, start, count, how.none(), how.destination().wrapArray(array), offset);
            confirm(buffer, start, count * from.bytes());
            return misfit;
        } catch (InternalError e) {
            throw lost(spans, e);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    /** Copies one of an entry's strings. */
    byte[] copyBytes(Spans spans, int entry, int index) {
        DirectBuffer buffer = spans.buffer(entry);
        try {
            int start = Composites.stringEnd(spans, entry, index - 1);
            int end = Composites.stringEnd(spans, entry, index);
            // The ends were checked when the value was shown, but the file may have changed since.
            boolean inside = start >= 0 && start <= end && end <= spans.byteLength(entry);
            byte[] bytes = new byte[inside ? end - start : 0];
            buffer.getBytes(spans.offset(entry) + (inside ? start : 0), bytes);
            confirm(buffer, spans.offset(entry), spans.byteLength(entry));
            if (!inside) {
                throw new UncheckedIOException(
                        new DataException(describe(spans) + " was written over while being read"));
            }
            return bytes;
        } catch (InternalError e) {
            throw lost(spans, e);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    /** A file is cut from its end, so a copy was whole if its last byte is still there. */
    private void confirm(DirectBuffer buffer, int start, int length) {
        if (length > 0) {
            Faults.probe(buffer, start + length - 1, scratch);
        }
    }

    private static UncheckedIOException lost(Spans spans, InternalError error) {
        DataException cause = Faults.explain(describe(spans), error);
        return new UncheckedIOException(cause.getMessage(), cause);
    }

    private static String describe(Spans spans) {
        return "the file of column \"" + spans.column().name() + "\"";
    }
}
