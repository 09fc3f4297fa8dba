package io.millrace.spark;

import io.millrace.schema.Column;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Copies consecutive records of a source into one reusable batch.
 *
 * <p>Scalar columns that lie close together are located once and copied as one stretch of each row. Their vectors then
 * stride through the copy: Spark's generated code goes row by row, so nothing is gained by transposing it.
 */
final class BatchFiller {
    private static final int MAX_ROWS = 4096;
    // A batch should still be in the CPU's cache when Spark reads it.
    private static final int BATCH_BYTES = 256 << 10;
    // Copying this many unwanted bytes costs about as much as locating another column.
    private static final int MAX_GAP_BYTES = 128;

    private final Source source;
    private final Set<String> markingMissing;
    private final List<Part> parts = new ArrayList<>();
    private final ColumnVector[] vectors; // by the source's column index
    private final ColumnarBatch batch;
    private final int maxRows;

    /** Takes the located values of a batch. */
    interface Decoder {
        void decode(Spans spans, int rows) throws IOException;
    }

    private record Part(int column, Spans spans, Decoder decoder) {}

    BatchFiller(Source source, List<String> names, Set<String> markingMissing) throws IOException {
        this.source = source;
        this.markingMissing = markingMissing;
        vectors = new ColumnVector[source.schema().columns().size()];
        int[] wanted = names.stream().mapToInt(source.schema()::indexOf).toArray();
        List<Integer> neighbours = new ArrayList<>();
        for (int index : Arrays.stream(wanted).sorted().toArray()) {
            Column column = source.schema().column(index);
            if (!column.isFixed() || column.rank() > 0) {
                addComposite(index, column);
                continue;
            }
            if (!neighbours.isEmpty() && !isCloseAfter(neighbours.get(neighbours.size() - 1), index)) {
                addScalars(neighbours);
                neighbours.clear();
            }
            neighbours.add(index);
        }
        if (!neighbours.isEmpty()) {
            addScalars(neighbours);
        }
        batch = new ColumnarBatch(
                Arrays.stream(wanted).mapToObj(index -> vectors[index]).toArray(ColumnVector[]::new));
        maxRows = (int) Math.max(1, Math.min(MAX_ROWS, BATCH_BYTES / rowBytes()));
    }

    ColumnarBatch batch() {
        return batch;
    }

    /** Reads at least one of the records from {@code first} on, and returns how many. */
    int fill(long first, long available) throws IOException {
        int rows = (int) Math.min(available, maxRows);
        for (Part part : parts) {
            part.spans().loadRange(source, part.column(), first, rows);
            part.spans().read(() -> part.decoder().decode(part.spans(), rows));
        }
        batch.setNumRows(rows);
        return rows;
    }

    private double rowBytes() throws IOException {
        return parts.stream().allMatch(part -> part.spans().column().isFixed())
                ? parts.stream().mapToDouble(part -> part.spans().byteLength(0)).sum()
                : source.meanRecordBytes();
    }

    private boolean isCloseAfter(int previous, int column) {
        OptionalInt distance = source.distance(previous, column);
        return distance.isPresent() && distance.getAsInt() > 0 && distance.getAsInt() <= MAX_GAP_BYTES;
    }

    private void addScalars(List<Integer> neighbours) {
        int first = neighbours.get(0);
        int last = neighbours.get(neighbours.size() - 1);
        int stride = offset(first, last) + source.schema().column(last).type().bytes();
        Tile tile = new Tile(source.name());
        for (int index : neighbours) {
            Column column = source.schema().column(index);
            vectors[index] = new NumberVector(
                    column.type(), markingMissing.contains(column.name()), tile, offset(first, index), stride);
        }
        parts.add(new Part(first, Spans.reaching(source.schema().column(first), stride), tile::gather));
    }

    private int offset(int first, int column) {
        return column == first ? 0 : source.distance(first, column).orElseThrow();
    }

    private void addComposite(int index, Column column) {
        boolean marksMissing = markingMissing.contains(column.name());
        if (column.isSparse()) {
            SparseDecoder decoder = new SparseDecoder(source.name(), column, marksMissing);
            vectors[index] = decoder.vector();
            parts.add(new Part(index, Spans.of(column), decoder));
        } else {
            DenseDecoder decoder = new DenseDecoder(source.name(), column, marksMissing);
            vectors[index] = decoder.vector();
            parts.add(new Part(index, Spans.of(column), decoder));
        }
    }
}
