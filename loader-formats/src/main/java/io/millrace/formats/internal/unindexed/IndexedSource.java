package io.millrace.formats.internal.unindexed;

import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import io.millrace.source.ValueLayout;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/** The records of one file, read in place through tables of contents. */
public class IndexedSource implements Source {
    private static final int BRIDGED_GAP_BYTES = 4096;

    private final DataFile file;
    private final String name;
    private final Schema schema;
    private final RangeIndex chunks;
    private final long valueBytes;
    private final int firstColumn;
    private final Placement[] placements;
    private final ValueLayout[] layouts;

    /**
     * Takes the file over.
     *
     * @param placements those of the nominal lengths, if the schema has them, and then of each column
     * @param valueBytes the bytes of all columns' values
     */
    public IndexedSource(DataFile file, Schema schema, List<Placement> placements, RangeIndex chunks, long valueBytes) {
        this.file = file;
        this.schema = schema;
        this.chunks = chunks;
        this.valueBytes = valueBytes;
        this.placements = placements.toArray(Placement[]::new);
        name = file.path().toString();
        firstColumn = schema.hasNominalLengths() ? NOMINAL_LENGTH : 0;
        layouts = new ValueLayout[placements.size()];
        for (int slot = 0; slot < layouts.length; slot++) {
            layouts[slot] = new ValueLayout(Spans.of(schema, firstColumn + slot).column());
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return chunks.start(chunks.count());
    }

    @Override
    public long fingerprint() throws IOException {
        return file.sampledHash();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        Placement placement = placements[column - firstColumn];
        if (isVariable(column)) {
            placement.index().setSizes(spans, from, to);
        }
        placement.index().place(spans, from, to, placement.offset());
        file.resolve(spans, from, to);
    }

    @Override
    public OptionalInt distance(int column, int other) {
        Placement one = placements[column - firstColumn];
        Placement two = placements[other - firstColumn];
        return isVariable(column) || isVariable(other) || !one.index().equals(two.index())
                ? OptionalInt.empty()
                : OptionalInt.of(Math.toIntExact(two.offset() - one.offset()));
    }

    @Override
    public double meanRecordBytes() {
        return (double) valueBytes / Math.max(size(), 1);
    }

    @Override
    public RangeIndex chunks() {
        return chunks;
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        if (from < to) {
            // A chunk may hold its records column by column, so a part of one is several ranges of the file.
            long headEnd = Math.min(to, chunks.start(chunks.find(from) + 1));
            long tailStart = Math.max(headEnd, chunks.start(chunks.find(to - 1)));
            readColumnsAhead(from, headEnd);
            readColumnsAhead(headEnd, tailStart);
            readColumnsAhead(tailStart, to);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean isVariable(int column) {
        return layouts[column - firstColumn].sizeCount() > 0;
    }

    private void readColumnsAhead(long from, long to) throws IOException {
        if (from == to) {
            return;
        }
        long start = position(0, from);
        long end = start;
        for (int slot = 0; slot < placements.length; slot++) {
            if (position(slot, from) > end + BRIDGED_GAP_BYTES) {
                file.readAhead(start, end - start);
                start = position(slot, from);
            }
            end = position(slot, to - 1) + byteLength(slot, to - 1);
        }
        file.readAhead(start, end - start);
    }

    private long position(int slot, long record) {
        return placements[slot].index().position(record) + placements[slot].offset();
    }

    private long byteLength(int slot, long record) {
        int[] sizes = new int[layouts[slot].sizeCount()];
        Arrays.setAll(sizes, which -> placements[slot].index().size(record, which));
        return layouts[slot].byteLength(sizes, 0);
    }
}
