package io.millrace.internal.mill;

import io.millrace.internal.scan.Summary;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.AtomicFile;
import io.millrace.source.ValueLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** One chunk in memory, from its first record until it is written. Reusable; for one thread at a time. */
final class ChunkBuilder {
    private final Schema schema;
    private final RowLayout layout;
    private final Map<ElementType, Summary> summaries = new EnumMap<>(ElementType.class);
    private final Area body = new Area();
    private final Area values = new Area();
    private int records;

    /** Bytes that grow at the end. */
    private static final class Area {
        final UnsafeBuffer buffer = new UnsafeBuffer(new byte[0]);
        int length;

        void append(DirectBuffer source, int offset, int bytes) {
            int at = extend(bytes);
            buffer.putBytes(at, source, offset, bytes);
        }

        int extend(int bytes) {
            if (bytes > buffer.capacity() - length) {
                long capacity = Math.max((long) length + bytes, Math.min(2L * buffer.capacity(), 1 << 30));
                buffer.wrap(Arrays.copyOf(buffer.byteArray(), Math.toIntExact(capacity)));
            }
            length += bytes;
            return length - bytes;
        }
    }

    ChunkBuilder(Schema schema, RowLayout layout) {
        this.schema = schema;
        this.layout = layout;
    }

    int records() {
        return records;
    }

    long bytes() {
        return (long) body.length + values.length;
    }

    /** Adds a variable value, and returns the offset that its row gives for it. */
    int addValue(DirectBuffer source, int length) {
        values.append(source, 0, length);
        return values.length - length;
    }

    void addRow(DirectBuffer row) {
        body.append(row, 0, layout.rowBytes());
        records++;
    }

    /** Returns the statistics of each column. */
    List<Statistics> summarize(BitSet markingMissing) {
        List<Statistics> all = new ArrayList<>();
        for (int index = 0; index < schema.columns().size(); index++) {
            Column column = schema.column(index);
            if (!column.type().isNumeric()) {
                all.add(Statistics.EMPTY);
                continue;
            }
            Summary summary = summaries.computeIfAbsent(column.type(), Summary::new);
            summary.start(column);
            addTo(summary, index);
            all.add(summary.finish(markingMissing.get(index)));
        }
        return all;
    }

    /** Writes the chunk, and is then empty. */
    ChunkEntry writeTo(AtomicFile file, long firstRecord, ByteBuffer statistics) throws IOException {
        body.append(values.buffer, 0, values.length);
        long unpadded = (long) body.length + statistics.remaining();
        int padding = (int) (Frames.align(unpadded) - unpadded);
        body.append(new UnsafeBuffer(new byte[padding]), 0, padding);
        body.append(new UnsafeBuffer(statistics), 0, statistics.remaining());

        byte[] bytes = body.buffer.byteArray();
        ByteBuffer head = Frames.allocate(Frames.headBytes(body.length));
        head.putLong(Frames.CHUNK_MAGIC).putLong(firstRecord).putInt(records).putInt(body.length);
        for (int at = 0; at < body.length; at += Frames.PAGE_BYTES) {
            head.putInt(Frames.checksum(ByteBuffer.wrap(bytes, at, Math.min(Frames.PAGE_BYTES, body.length - at))));
        }
        ChunkEntry entry = new ChunkEntry(records, body.length, Frames.storedChecksum(Frames.seal(head)));
        file.write(head);
        file.write(bytes, 0, body.length);
        records = 0;
        body.length = 0;
        values.length = 0;
        return entry;
    }

    private void addTo(Summary summary, int index) {
        Column column = schema.column(index);
        ValueLayout valueLayout = new ValueLayout(column);
        int[] sizes = new int[valueLayout.sizeCount()];
        int fixedElements = column.fixedElements();
        if (sizes.length == 0 && fixedElements == 1) {
            summary.addApart(body.buffer, layout.offset(index), layout.rowBytes(), records);
            return;
        }
        for (int row = 0; row < records; row++) {
            int at = row * layout.rowBytes() + layout.offset(index);
            if (sizes.length == 0) {
                summary.add(body.buffer, at, fixedElements);
                continue;
            }
            for (int which = 0; which < sizes.length; which++) {
                sizes[which] = body.buffer.getInt(at + (which + 1) * Integer.BYTES);
            }
            summary.add(values.buffer, body.buffer.getInt(at), (int) valueLayout.elements(sizes, 0));
        }
    }
}
