package io.millrace.source;

import io.millrace.internal.io.AddressTable;
import io.millrace.internal.io.Piece;
import io.millrace.internal.io.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/**
 * The way from ids to bytes for records that are rows of one length. A <em>segment</em> is a run of rows in a file,
 * followed by their variable values, if they have any. One table can span any number of files, so a shuffled batch is
 * located in one tight loop however its records are spread. For many threads.
 */
public final class SegmentTable {
    /** Marks a segment whose entries cannot be located in bulk yet: it is unverified, or not in memory. */
    private static final int SLOW = -1;

    /** Verifies a file's segments, a part at a time. */
    public interface Checksums {
        /** Verifies some of a segment's bytes unless that has been done, and tells whether all of it has now passed. */
        boolean verify(int segment, long offset, int length) throws IOException;
    }

    /** One file's share of a table. */
    private record Part(DataFile file, Checksums checksums, int firstSegment, int firstPiece, int pieces) {}

    private final RangeIndex records;
    private final int rowBytes;
    private final Piece[] pieces;

    // For each segment. A piece that is written late is only seen late.
    private final Part[] parts;
    private final long[] positions;
    private final int[] lengths;
    private final long[] addresses;
    private final int[] readyPieces;

    private SegmentTable(RangeIndex records, int rowBytes, Piece[] pieces) {
        this.records = records;
        this.rowBytes = rowBytes;
        this.pieces = pieces;

        parts = new Part[records.count()];
        positions = new long[parts.length];
        lengths = new int[parts.length];
        addresses = new long[parts.length];
        readyPieces = new int[parts.length];
        Arrays.fill(readyPieces, SLOW);
    }

    /** Returns the table of one file, given each segment's records, its position and its length in bytes. */
    public static SegmentTable of(
            DataFile file,
            RangeIndex records,
            int rowBytes,
            IntToLongFunction position,
            IntUnaryOperator length,
            Checksums checksums) {
        SegmentTable table = new SegmentTable(records, rowBytes, file.pieces());
        Part part = new Part(file, checksums, 0, 0, table.pieces.length);
        for (int segment = 0; segment < table.parts.length; segment++) {
            table.parts[segment] = part;
            table.positions[segment] = position.applyAsLong(segment);
            table.lengths[segment] = length.applyAsInt(segment);
            int piece = table.pieceOf(segment, part);
            if (piece != SLOW) {
                table.addresses[segment] =
                        table.pieces[piece].addressOffset() + Storage.offsetInPiece(table.positions[segment]);
            }
        }
        return table;
    }

    /** Lays one or more tables with rows of one length end to end. */
    public static SegmentTable concat(List<SegmentTable> tables) {
        LongStream.Builder starts = LongStream.builder();
        List<Piece> pieces = new ArrayList<>();
        long total = 0;
        for (SegmentTable table : tables) {
            for (int segment = 0; segment < table.parts.length; segment++) {
                starts.add(total + table.records.start(segment));
            }
            total += table.records.start(table.parts.length);
            pieces.addAll(List.of(table.pieces));
        }
        RangeIndex records = RangeIndex.of(starts.add(total).build().toArray());
        SegmentTable all = new SegmentTable(records, tables.get(0).rowBytes, pieces.toArray(Piece[]::new));
        int segment = 0;
        int piece = 0;
        for (SegmentTable table : tables) {
            all.copy(table, segment, piece);
            segment += table.parts.length;
            piece += table.pieces.length;
        }
        return all;
    }

    /** Implements {@link Source#runEnd} for a column that has all of a row, or is the only variable one. */
    public long runEnd(long id) throws IOException {
        int segment = records.find(id);
        Part part = parts[segment];
        boolean ready = readyPieces[segment] != SLOW
                || (pieceOf(segment, part) != SLOW && part.checksums().verify(segment - part.firstSegment(), 0, 0));
        return ready ? records.start(segment + 1) : id + 1;
    }

    /**
     * Implements {@link Source#locate} for the column that starts at an offset of the row. A variable column has a slot
     * there: the int32 offset of its value after the segment's rows, and then its {@linkplain ValueLayout sizes}.
     */
    public void locate(int offsetInRow, Spans spans, int from, int to) throws IOException {
        if (spans.sizeCount() == 0) {
            locateInRows(offsetInRow, spans, from, to);
            return;
        }
        Spans slots = spans.index(Integer.BYTES * (1 + spans.sizeCount()));
        locateInRows(offsetInRow, slots, from, to);
        slots.touch(from, to, 1);
        spans.readSizes(slots, Integer.BYTES, from, to);
        if (spans.wantsBytes()) {
            locateValues(slots.addresses(), spans, from, to);
        }
    }

    private void locateInRows(int offsetInRow, Spans spans, int from, int to) throws IOException {
        if (from == to || !spans.wantsBytes()) {
            return;
        }
        Objects.checkFromIndexSize(offsetInRow, spans.byteLength(from), rowBytes);
        AddressTable located = spans.addresses();
        int group = located.attach(pieces);
        located.pointAll(from, to, group);
        long[] ids = spans.ids();
        long[] starts = located.addresses();
        int[] members = located.members();
        long size = records.start(parts.length);
        long any = 0;
        for (int entry = from; entry < to; entry++) {
            long id = ids[entry];
            int segment = records.find(id);
            int piece = readyPieces[segment];
            members[entry] = piece;
            starts[entry] = addresses[segment] + (id - records.start(segment)) * rowBytes + offsetInRow;
            any |= piece | id | (size - 1 - id);
        }
        for (int entry = from; any < 0 && entry < to; entry++) {
            if (members[entry] == SLOW || ids[entry] >= size) {
                int segment = records.find(Objects.checkIndex(ids[entry], size));
                long offset = (ids[entry] - records.start(segment)) * rowBytes + offsetInRow;
                locateSlowly(segment, offset, spans, entry, group);
            }
        }
        spans.copyBorrowed();
    }

    private void locateValues(AddressTable slots, Spans spans, int from, int to) throws IOException {
        AddressTable located = spans.addresses();
        int group = located.attach(pieces);
        for (int entry = from; entry < to; entry++) {
            int segment = records.find(spans.id(entry));
            long offset = records.size(segment) * rowBytes + Integer.toUnsignedLong(slots.getInt(entry, 0));
            int piece = readyPieces[segment];
            if (piece != SLOW && offset + spans.byteLength(entry) <= lengths[segment]) {
                located.point(entry, group, piece, addresses[segment] + offset);
            } else {
                locateSlowly(segment, offset, spans, entry, group);
            }
        }
        spans.copyBorrowed();
    }

    private void locateSlowly(int segment, long offset, Spans spans, int entry, int group) throws IOException {
        Part part = parts[segment];
        int length = spans.byteLength(entry);

        if (length > 0 && offset + length > lengths[segment]) {
            throw spans.damaged(entry, "reaches past the end of its chunk in " + part.file());
        }
        int piece = pieceOf(segment, part);
        if (piece == SLOW && part.file().lend(spans, entry, positions[segment] + offset)) {
            return;
        }
        boolean verified = part.checksums()
                .verify(segment - part.firstSegment(), offset + spans.neededStart(entry), spans.neededLength(entry));
        if (piece != SLOW && length > 0) {
            spans.addresses().point(entry, group, piece, addresses[segment] + offset);
            if (verified) {
                readyPieces[segment] = piece;
            }
        } else {
            // An empty value is whole even if the file was cut before it.
            spans.place(entry, Math.min(positions[segment] + offset, part.file().size()));
            part.file().resolve(spans, entry, entry + 1);
        }
    }

    /** Returns the piece that holds the whole of a segment, if one does. */
    private int pieceOf(int segment, Part part) {
        int inFile = Storage.pieceOf(positions[segment]);
        long end = (long) Storage.offsetInPiece(positions[segment]) + lengths[segment];
        return inFile < part.pieces() && end <= pieces[part.firstPiece() + inFile].capacity()
                ? part.firstPiece() + inFile
                : SLOW;
    }

    @SuppressWarnings("ReferenceEquality") // A file's segments share one object.
    private void copy(SegmentTable table, int firstSegment, int firstPiece) {
        System.arraycopy(table.positions, 0, positions, firstSegment, table.parts.length);
        System.arraycopy(table.lengths, 0, lengths, firstSegment, table.parts.length);
        System.arraycopy(table.addresses, 0, addresses, firstSegment, table.parts.length);
        Part theirs = null;
        Part ours = null;
        for (int segment = 0; segment < table.parts.length; segment++) {
            Part part = table.parts[segment];
            if (ours == null || part != theirs) {
                theirs = part;
                ours = new Part(
                        part.file(),
                        part.checksums(),
                        firstSegment + part.firstSegment(),
                        firstPiece + part.firstPiece(),
                        part.pieces());
            }
            parts[firstSegment + segment] = ours;
        }
    }
}
