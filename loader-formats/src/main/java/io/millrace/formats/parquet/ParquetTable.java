package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.ColumnarTable;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.DataException;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.agrona.ExpandableArrayBuffer;
import org.apache.parquet.format.RowGroup;

/**
 * One pass over a Parquet file. Only the columns that are taken are read. They are divided into bands, each of which one
 * thread at a time carries on with, so that even a file of one row group is read on all cores.
 */
final class ParquetTable extends ColumnarTable {
    private final DataFile file;
    private final Footer footer;
    private final List<Reader> readers = new ArrayList<>();
    private final List<Band> bands = new ArrayList<>();
    private final Iterator<RowGroup> groups;
    private long rowsLeftInGroup;
    private double rowBytes;

    /** A column, and how far each of its leaves has been read. */
    private final class Reader {
        final ParquetColumn column;
        final Heading heading;
        final List<ExpandableArrayBuffer> pages;
        List<Entries> entries = List.of();

        Reader(ParquetColumn column) {
            this.column = column;
            heading = column.heading();
            pages = column.leaves().stream()
                    .map(leaf -> new ExpandableArrayBuffer())
                    .toList();
        }

        /** Starts on a row group, and returns about how many bytes its values take as cells. */
        double start(RowGroup group) throws DataException {
            try {
                List<Entries> started = new ArrayList<>();
                double bytes = 0;
                for (Leaf leaf : column.leaves()) {
                    ChunkPages chunk =
                            new ChunkPages(file, footer.chunk(group, leaf.column()), pages.get(started.size()));
                    bytes += chunk.valueBytes(leaf.width());
                    started.add(new Entries(chunk, leaf));
                }
                entries = started;
                return bytes;
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                throw damaged(request, describe(nextRow()), e);
            }
        }

        void read(List<Entries> leaves, boolean endsGroup, CellBlock block, Cells cells) throws DataException {
            try {
                column.read(leaves, block.rows(), cells);
                if (endsGroup && !leaves.stream().allMatch(Entries::isExhausted)) {
                    throw new IOException("it has more rows than its row group");
                }
            } catch (UnfitException e) {
                throw unfit(block, cells, e);
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                throw damaged(request, describe(block.number(0)), e);
            }
        }

        private String describe(long firstRow) {
            return "column " + Request.quote(heading.name()) + " from record " + firstRow;
        }
    }

    /** Columns that are read together. */
    private static final class Band {
        final List<Reader> members = new ArrayList<>();
        CompletableFuture<Boolean> lastWork = CompletableFuture.completedFuture(true);
        double bytes;

        Work work(boolean endsGroup, CellBlock block) {
            List<Work> columns = new ArrayList<>();
            for (Reader member : members) {
                List<Entries> leaves = member.entries;
                Cells cells = block.column(member.heading);
                columns.add(() -> member.read(leaves, endsGroup, block, cells));
            }
            CompletableFuture<Boolean> before = lastWork;
            CompletableFuture<Boolean> own = new CompletableFuture<>();
            lastWork = own;
            return () -> {
                try {
                    if (!before.join()) {
                        throw new IOException("the rows before could not be read");
                    }
                    for (Work column : columns) {
                        column.run();
                    }
                    own.complete(true);
                } finally {
                    own.complete(false);
                }
            };
        }
    }

    private ParquetTable(Request request, DataFile file, Footer footer) throws IOException {
        super(request, footer.groups().stream().mapToLong(RowGroup::getNum_rows).sum());
        this.file = file;
        this.footer = footer;
        for (ParquetColumn column : ColumnFinder.all(footer, request)) {
            if (addColumn(column.heading().name())) {
                readers.add(new Reader(column));
            }
        }
        if (readers.stream().anyMatch(reader -> reader.column instanceof VectorColumn)) {
            startSmall();
        }
        groups = footer.groups().stream()
                .filter(group -> group.getNum_rows() > 0)
                .iterator();
        do {
            bands.add(new Band());
        } while (bands.size() < Math.min(readers.size(), Runtime.getRuntime().availableProcessors()));
    }

    static ParquetTable open(Request request) throws IOException {
        DataFile file = DataFile.open(request.path(), Access.POSITIONAL);
        try {
            return new ParquetTable(request, file, Footer.read(file, request));
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            file.close();
            throw damaged(request, "its footer", e);
        }
    }

    @Override
    public List<Work> next(CellBlock block) throws IOException {
        readers.forEach(reader -> block.column(reader.heading));
        if (rowsLeftInGroup == 0 && !groups.hasNext()) {
            return List.of();
        }
        if (rowsLeftInGroup == 0) {
            start(groups.next());
        }
        rowsLeftInGroup -= assignRows(block, rowsLeftInGroup, rowBytes);
        return bands.stream()
                .map(band -> band.work(rowsLeftInGroup == 0, block))
                .toList();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** The first row group also divides the columns, evenly by their bytes. */
    private void start(RowGroup group) throws DataException {
        rowsLeftInGroup = group.getNum_rows();
        rowBytes = 0;
        for (Reader reader : readers) {
            double bytes = reader.start(group);
            rowBytes += bytes / (double) rowsLeftInGroup;
            if (nextRow() == 0) {
                Band lightest = Collections.min(bands, Comparator.comparingDouble(band -> band.bytes));
                lightest.members.add(reader);
                lightest.bytes += bytes + 1;
            }
        }
    }

    /** Words what the library throws at bytes that make no sense to it. It allocates whatever a count asks for. */
    private static DataException damaged(Request request, String part, Throwable cause) {
        return cause instanceof DataException explained
                ? explained
                : new DataException(
                        request.path() + ": " + part + " cannot be read (" + cause.getMessage()
                                + "); the file looks damaged, so copy or write it again"
                                + (cause instanceof OutOfMemoryError ? ", or else give Java more memory" : ""),
                        cause);
    }
}
