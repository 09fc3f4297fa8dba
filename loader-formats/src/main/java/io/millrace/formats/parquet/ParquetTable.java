package io.millrace.formats.parquet;

import io.millrace.formats.internal.DataChannel;
import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.agrona.ExpandableArrayBuffer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a Parquet file. Only the columns that are taken are read. They are divided into bands, each of which one
 * thread at a time carries on with, so that even a file of one row group is read on all cores.
 */
final class ParquetTable implements Table {
    private static final int BLOCK_BYTES = 2 << 20;
    private static final int BLOCK_BYTES_PER_COLUMN = 4 << 10;

    /** How much the values of a chunk that states no plain size are taken to have shrunk. */
    private static final int USUAL_COMPRESSION = 4;

    private final Request request;
    private final DataChannel file;
    private final Footer footer;
    private final List<String> names;
    private final List<ParquetColumn> columns;
    private final List<Band> bands = new ArrayList<>();
    private final Iterator<RowGroup> groups;
    private final long rows;
    private long rowsLeftInGroup;
    private long handedOut;
    private double usualRows;
    private double largestRow;

    /** Columns that are read together, and the memory of each of their leaves. */
    private final class Band {
        final List<ParquetColumn> members = new ArrayList<>();
        final List<List<Entries>> entries = new ArrayList<>();
        final List<ExpandableArrayBuffer> pages = new ArrayList<>();
        CompletableFuture<Boolean> lastWork = CompletableFuture.completedFuture(true);
        double bytes;

        /** Returns the work for some rows, which starts a row group if one is given. */
        Work work(@Nullable RowGroup starting, long firstRow, int count, boolean endsGroup, CellBlock block) {
            List<Cells> targets = members.stream()
                    .map(column -> block.column(column.heading()))
                    .toList();
            CompletableFuture<Boolean> before = lastWork;
            CompletableFuture<Boolean> own = new CompletableFuture<>();
            lastWork = own;
            return () -> {
                try {
                    if (!before.join()) {
                        throw new IOException("the rows before could not be read");
                    }
                    if (starting != null) {
                        open(starting, firstRow);
                    }
                    for (int index = 0; index < members.size(); index++) {
                        read(index, firstRow, count, endsGroup, targets.get(index));
                    }
                    own.complete(true);
                } finally {
                    own.complete(false);
                }
            };
        }

        private void open(RowGroup group, long firstRow) throws DataException {
            entries.clear();
            int buffer = 0;
            for (ParquetColumn column : members) {
                List<Entries> own = new ArrayList<>();
                for (Node leaf : column.leaves()) {
                    if (buffer == pages.size()) {
                        pages.add(new ExpandableArrayBuffer());
                    }
                    ColumnMetaData chunk = chunk(group, leaf, firstRow);
                    ChunkPages chunkPages = new ChunkPages(file, chunk, codec(chunk, leaf), pages.get(buffer++));
                    own.add(new Entries(chunkPages, leaf.descriptor(), column.type(own.size()), chunk.getNum_values()));
                }
                entries.add(own);
            }
        }

        private void read(int index, long firstRow, int count, boolean endsGroup, Cells cells) throws DataException {
            ParquetColumn column = members.get(index);
            try {
                column.read(entries.get(index), count, cells);
                if (endsGroup && !entries.get(index).stream().allMatch(Entries::isExhausted)) {
                    throw new IOException("it has more rows than its row group");
                }
            } catch (UnfitException e) {
                throw request.unfit(firstRow + cells.rows(), column.heading().name(), e.reason());
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                throw damaged(column.heading().name(), firstRow, e);
            }
        }
    }

    private ParquetTable(Request request, DataChannel file) throws IOException {
        this.request = request;
        this.file = file;
        footer = Footer.read(file, request);
        List<ParquetColumn> all = Columns.of(footer, request);
        names = all.stream().map(column -> column.heading().name()).toList();
        columns = all.stream()
                .filter(column -> request.takes(column.heading().name()))
                .toList();
        Set<String> seen = new HashSet<>();
        for (ParquetColumn column : columns) {
            request.checkNew(seen, column.heading().name());
        }
        groups = footer.groups().stream()
                .filter(group -> group.getNum_rows() > 0)
                .iterator();
        rows = footer.groups().stream().mapToLong(RowGroup::getNum_rows).sum();
    }

    static ParquetTable open(Request request) throws IOException {
        DataChannel file = DataChannel.open(request.path());
        try {
            return new ParquetTable(request, file);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            file.close();
            throw e instanceof DataException explained ? explained : damaged(request, "its footer", e);
        }
    }

    @Override
    public List<Work> next(CellBlock block) throws IOException {
        columns.forEach(column -> block.column(column.heading()));
        RowGroup starting = rowsLeftInGroup == 0 && groups.hasNext() ? start(groups.next()) : null;
        if (rowsLeftInGroup == 0) {
            return List.of();
        }
        int budget = Math.max(BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * columns.size());
        int count = (int)
                Math.max(1, Math.min((double) rowsLeftInGroup, Math.min(usualRows * budget, budget / largestRow)));
        long firstRow = handedOut;
        rowsLeftInGroup -= count;
        for (int row = 0; row < count; row++) {
            block.endRow(handedOut++);
        }
        return bands.stream()
                .map(band -> band.work(starting, firstRow, count, rowsLeftInGroup == 0, block))
                .toList();
    }

    /** The footer cannot tell how large sparse vectors become, or how often a long value of a dictionary recurs. */
    @Override
    public void accept(CellBlock block) {
        largestRow = (double) block.bytes() / Math.max(1, block.rows());
    }

    @Override
    public double share() {
        return (double) handedOut / (double) Math.max(1, rows);
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** Sizes the blocks of a row group. The first one also divides the columns, evenly by their bytes. */
    private RowGroup start(RowGroup group) throws DataException {
        boolean dividing = bands.isEmpty();
        while (bands.size()
                < Math.max(1, Math.min(columns.size(), Runtime.getRuntime().availableProcessors()))) {
            bands.add(new Band());
        }
        double total = (double) Long.BYTES * (double) group.getNum_rows();
        for (ParquetColumn column : columns) {
            double bytes = 0;
            for (Node leaf : column.leaves()) {
                bytes += bytes(chunk(group, leaf, handedOut), leaf);
            }
            total += bytes;
            largestRow = column instanceof VectorColumn && handedOut == 0 ? BLOCK_BYTES / 16.0 : largestRow;
            if (dividing) {
                Band lightest = Collections.min(bands, Comparator.comparingDouble(band -> band.bytes));
                lightest.members.add(column);
                lightest.bytes += bytes + 1;
            }
        }
        rowsLeftInGroup = group.getNum_rows();
        usualRows = (double) rowsLeftInGroup / total;
        return group;
    }

    /** Guesses what a chunk's values take as cells. */
    private double bytes(ColumnMetaData chunk, Node leaf) throws DataException {
        double plain = chunk.getTotal_uncompressed_size() > 0
                ? (double) chunk.getTotal_uncompressed_size()
                : (double) USUAL_COMPRESSION * (double) chunk.getTotal_compressed_size();
        try {
            double entry = Values.width(leaf.descriptor().getPrimitiveType()) > 0
                    ? Values.width(leaf.descriptor().getPrimitiveType())
                    : new ChunkPages(file, chunk, Codec.UNCOMPRESSED, new ExpandableArrayBuffer()).meanEntryBytes();
            return Math.max(plain, (double) chunk.getNum_values() * Math.max(Long.BYTES, entry));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw damaged(leaf.name(), handedOut, e);
        }
    }

    private ColumnMetaData chunk(RowGroup group, Node leaf, long firstRow) throws DataException {
        try {
            return footer.chunk(group, leaf.descriptor());
        } catch (IOException e) {
            throw damaged(leaf.name(), firstRow, e);
        }
    }

    private Codec codec(ColumnMetaData chunk, Node leaf) throws DataException {
        return Codec.of(chunk.getCodec())
                .orElseThrow(() -> request.fault("column " + Request.quote(leaf.name()) + " is compressed with "
                        + chunk.getCodec() + "; write the file with one of " + Arrays.toString(Codec.values())));
    }

    private DataException damaged(String column, long firstRow, Throwable cause) {
        return damaged(request, "column " + Request.quote(column) + " from record " + firstRow, cause);
    }

    /** Words what the library throws at bytes that make no sense to it. It allocates whatever a count asks for. */
    private static DataException damaged(Request request, String part, Throwable cause) {
        return new DataException(
                request.path() + ": " + part + " cannot be read (" + cause.getMessage()
                        + "); the file looks damaged, so copy or write it again"
                        + (cause instanceof OutOfMemoryError ? ", or else give Java more memory" : ""),
                cause);
    }
}
