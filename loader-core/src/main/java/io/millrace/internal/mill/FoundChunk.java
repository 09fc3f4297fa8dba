package io.millrace.internal.mill;

import io.millrace.source.DataFile;
import io.millrace.source.Source;
import io.millrace.source.ValueLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * A chunk of a damaged file, and which of its pages are intact. A page that matches its checksum is intact even if the
 * head that holds the checksum is not.
 */
final class FoundChunk {
    private final DataFile file;
    private final FileLayout layouts;
    private final long position;
    private final long firstRecord;
    private final ChunkEntry entry;
    private final long bodyPosition;
    private final BitSet damagedPages = new BitSet();

    FoundChunk(DataFile file, FileLayout layouts, long position, long firstRecord, ChunkEntry entry)
            throws IOException {
        this.file = file;
        this.layouts = layouts;
        this.position = position;
        this.firstRecord = firstRecord;
        this.entry = entry;
        bodyPosition = position + Frames.headBytes(entry.bodyBytes());
        for (int page = 0; page < Frames.pages(entry.bodyBytes()); page++) {
            damagedPages.set(page, !passes(page));
        }
    }

    long firstRecord() {
        return firstRecord;
    }

    int records() {
        return entry.records();
    }

    /** Returns the position after its last byte. */
    long end() {
        return position + entry.totalBytes();
    }

    /** Returns the columns in which its statistics, if they are intact, count missing values. */
    BitSet markingMissing() throws IOException {
        int length = layouts.statistics().totalBytes();
        int offset = entry.bodyBytes() - length;
        return length > 0 && isIntact(offset, length)
                ? StatisticsLayout.markingMissing(layouts.statistics().decode(file.read(bodyPosition + offset, length)))
                : new BitSet();
    }

    /** Returns the records, counted from its first, whose rows and values lie in intact pages. */
    BitSet intactRecords() throws IOException {
        RowLayout rows = layouts.rows();
        BitSet intact = new BitSet();
        for (int record = 0; record < records(); record++) {
            intact.set(record, isIntact((long) record * rows.rowBytes(), rows.rowBytes()));
        }
        for (int column = 0; column < layouts.schema().columns().size() && !damagedPages.isEmpty(); column++) {
            if (!rows.isFixed(column)) {
                clearDamagedValues(column, intact);
            }
        }
        return intact;
    }

    /** Returns its records as a source, of which only the {@link #intactRecords} may be read. */
    Source source(BitSet markingMissing) {
        return new MillSource(
                file,
                file.path().toString(),
                layouts,
                Pages.unchecked(file, position, entry),
                new MillSource.Totals(0, 0, markingMissing));
    }

    private void clearDamagedValues(int column, BitSet intact) throws IOException {
        RowLayout rows = layouts.rows();
        ValueLayout layout = ValueLayout.stored(layouts.schema().column(column));
        int[] sizes = new int[layout.sizeCount()];
        ByteBuffer slot = Frames.allocate(rows.length(column));
        for (int record = intact.nextSetBit(0); record >= 0; record = intact.nextSetBit(record + 1)) {
            file.read(bodyPosition + (long) record * rows.rowBytes() + rows.offset(column), slot.clear());
            long offset = (long) records() * rows.rowBytes()
                    + Integer.toUnsignedLong(slot.flip().getInt());
            for (int which = 0; which < sizes.length; which++) {
                sizes[which] = slot.getInt();
            }
            intact.set(record, isIntact(offset, layout.byteLength(sizes, 0)));
        }
    }

    private boolean isIntact(long offset, long length) {
        if (length == 0 || offset + length > entry.bodyBytes()) {
            return length == 0;
        }
        int damaged = damagedPages.nextSetBit((int) (offset >>> Frames.PAGE_SHIFT));
        return damaged < 0 || (long) damaged << Frames.PAGE_SHIFT >= offset + length;
    }

    private boolean passes(int page) throws IOException {
        int offset = page << Frames.PAGE_SHIFT;
        int length = Math.min(Frames.PAGE_BYTES, entry.bodyBytes() - offset);
        long stored = position + Frames.PAGE_TABLE_OFFSET + (long) page * Integer.BYTES;
        return bodyPosition + offset + length <= file.size()
                && Frames.checksum(file, bodyPosition + offset, length)
                        == file.read(stored, Integer.BYTES).getInt();
    }
}
