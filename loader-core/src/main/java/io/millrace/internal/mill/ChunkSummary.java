package io.millrace.internal.mill;

import io.millrace.internal.kernel.ColumnTotals;
import io.millrace.internal.kernel.OutOfLine;
import io.millrace.internal.scan.FloatSummary;
import io.millrace.internal.scan.Summary;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.ValueLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Works out the statistics of chunks. It takes a band of neighbouring columns over a few rows at a time, so that a
 * table's cache lines are fetched once and not once for each column. For one thread.
 */
final class ChunkSummary {
    private static final int BAND_COLUMNS = 128;
    private static final int FEW_COLUMNS = 4;
    private static final int LINE_BYTES = 64;
    private static final int TILE_ROWS = 128;

    private final Schema schema;
    private final RowLayout layout;
    private final ColumnTotals totals = ColumnTotals.create();
    private final Map<ElementType, Deque<Summary>> spare = new EnumMap<>(ElementType.class);

    @SuppressWarnings("unused") // It keeps the compiler from dropping the loads.
    private int touched;

    /** A numeric column and its summary. */
    private final class Member {
        final int index;
        final Column column;
        final Summary summary;
        final int fixedElements;
        final ValueLayout valueLayout;
        final int[] sizes;
        // If it leads a run of columns that are summed side by side, their summaries.
        List<FloatSummary> together = List.of();

        Member(int index, boolean marksMissing) {
            this.index = index;
            column = schema.column(index);
            Summary used = spareOf(column).poll();
            summary = used == null ? Summary.of(column.type()) : used;
            summary.start(column, marksMissing);
            fixedElements = column.fixedElements();
            valueLayout = new ValueLayout(column);
            sizes = new int[valueLayout.sizeCount()];
        }

        boolean isSingleFloat() {
            return column.type() == ElementType.FLOAT32
                    && sizes.length == 0
                    && fixedElements == 1
                    && column.histogramBreaks().isEmpty();
        }

        void add(ChunkBuilder chunk, int first, int count) {
            UnsafeBuffer rows = chunk.rows();
            int at = first * layout.rowBytes() + layout.offset(index);
            if (sizes.length == 0) {
                summary.addApart(rows, at, layout.rowBytes(), fixedElements, count);
                return;
            }
            for (int row = 0; row < count; row++, at += layout.rowBytes()) {
                for (int which = 0; which < sizes.length; which++) {
                    sizes[which] = rows.getInt(at + (which + 1) * Integer.BYTES);
                }
                summary.add(chunk.values(), rows.getInt(at), (int) valueLayout.elements(sizes, 0));
            }
        }
    }

    ChunkSummary(Schema schema, RowLayout layout) {
        this.schema = schema;
        this.layout = layout;
    }

    /** Returns the statistics of each column. */
    List<Statistics> of(ChunkBuilder chunk, BitSet markingMissing) {
        int columns = schema.columns().size();
        List<Statistics> all = new ArrayList<>();
        List<Member> band = new ArrayList<>();
        while (all.size() < columns) {
            band.clear();
            while (all.size() < columns && band.size() < BAND_COLUMNS) {
                if (StatisticsLayout.covers(schema.column(all.size()))) {
                    band.add(new Member(all.size(), markingMissing.get(all.size())));
                }
                all.add(Statistics.EMPTY);
            }
            findNeighbours(band);
            for (int first = 0; first < chunk.records(); first += TILE_ROWS) {
                if (columns > FEW_COLUMNS && columns <= BAND_COLUMNS) {
                    touch(chunk, first);
                }
                addTile(band, chunk, first, Math.min(TILE_ROWS, chunk.records() - first));
            }
            for (Member member : band) {
                all.set(member.index, member.summary.finish());
                spareOf(member.column).push(member.summary);
            }
        }
        return all;
    }

    /** Finds the runs of single floats that can be summed side by side. */
    private static void findNeighbours(List<Member> band) {
        List<FloatSummary> run = new ArrayList<>();
        for (int i = 0; i < band.size(); i++) {
            Member member = band.get(i);
            if (!member.isSingleFloat() || (i > 0 && band.get(i - 1).index != member.index - 1)) {
                run.clear();
            }
            if (member.isSingleFloat()) {
                run.add((FloatSummary) member.summary);
            }
            if (run.size() == ColumnTotals.COLUMNS) {
                band.get(i + 1 - run.size()).together = List.copyOf(run);
                run.clear();
            }
        }
    }

    private void addTile(List<Member> band, ChunkBuilder chunk, int first, int count) {
        for (int i = 0; i < band.size(); ) {
            Member member = band.get(i);
            int offset = first * layout.rowBytes() + layout.offset(member.index);
            if (!member.together.isEmpty()
                    && FloatSummary.addTogether(
                            member.together, totals, chunk.rows().byteArray(), offset, layout.rowBytes(), count)) {
                i += member.together.size();
            } else {
                OutOfLine.run(() -> member.add(chunk, first, count));
                i++;
            }
        }
    }

    /** Reads a tile of rows in order, which the processor can prefetch, unlike a walk down a column. */
    private void touch(ChunkBuilder chunk, int first) {
        byte[] rows = chunk.rows().byteArray();
        int end = Math.min(first + TILE_ROWS, chunk.records()) * layout.rowBytes();
        int bits = 0;
        for (int at = first * layout.rowBytes(); at < end; at += LINE_BYTES) {
            bits ^= rows[at];
        }
        touched = bits;
    }

    private Deque<Summary> spareOf(Column column) {
        return spare.computeIfAbsent(column.type(), type -> new ArrayDeque<>());
    }
}
