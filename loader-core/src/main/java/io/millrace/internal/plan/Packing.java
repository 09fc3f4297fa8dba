package io.millrace.internal.plan;

import io.millrace.internal.order.Permutation;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;

/**
 * Packs a pool into rows of one length. A record that is longer than a row may be cut into pieces. Pieces are placed longest
 * first, each in the fullest row that has room, and the rows are then shuffled.
 */
final class Packing implements Batcher {
    private static final int NONE = -1;
    // A row of two pieces needs many possible partners to be new.
    private static final int ORDER_REACH = 16;
    private static final int ROOM_REACH = 64;

    private final Batching batching;
    private final boolean varied;
    private final int rowLength;
    private final IntFunction<BitSet> delivered;
    private final IndexSort sort = new IndexSort();
    private final Permutation rowOrder = new Permutation(0, 0);
    // The open rows, as a linked list for each amount of room.
    private final int[] rowWithRoom;
    private final BitSet rooms;
    private int[] lengths = {};
    private int pieces;
    private int[] pieceRecords = {};
    private int[] pieceStarts = {};
    private int[] pieceLengths = {};
    private int[] nextPieceInRow = {};
    private int rows;
    private int[] firstPieceInRow = {};
    private int[] nextRowWithRoom = {};

    /**
     * @param varied whether pieces are placed in a loosened order, each seeking the room that a slightly longer one needs
     * @param delivered the pieces of a record of the pool that have come already, which are left out
     */
    Packing(Batching batching, boolean varied, IntFunction<BitSet> delivered) {
        this.varied = varied;
        this.delivered = delivered;
        this.batching = batching;
        rowLength = batching.rowLength();
        rowWithRoom = new int[rowLength + 1];
        rooms = new BitSet(rowLength + 1);
    }

    @Override
    public int group(int[] poolLengths, int count, long key, boolean lastPool) {
        lengths = poolLengths;
        cut(count);
        rows = 0;
        rooms.clear();
        int[] ascending = sort.ascending(pieceLengths, pieces);
        for (int i = 0; varied && i < pieces; i++) {
            Jitter.swap(ascending, pieceLengths, pieces, i, ORDER_REACH, ~key);
        }
        for (int i = pieces - 1; i >= 0; i--) {
            int like = varied ? Jitter.neighbour(ascending, pieceLengths, pieces, i, ROOM_REACH, key + 1) : i;
            place(ascending[i], Math.max(pieceLengths[ascending[i]], pieceLengths[ascending[like]]));
        }
        if (!lastPool) {
            spreadToWholeBatches();
        }
        rowOrder.reset(rows, key);
        boolean keepShort = !(lastPool && batching.dropLast()) && rows % batching.batchSize() > 0;
        return rows / batching.batchSize() + (keepShort ? 1 : 0);
    }

    @Override
    public int rowsBefore(int batch) {
        return batch * batching.batchSize();
    }

    @Override
    public void fill(int batch, int rank, int worldSize, Step step) {
        int first = rowsBefore(batch);
        step.count = 0;
        step.rows = 0;
        step.globalRecords = 0;
        step.globalSamples = 0;
        step.overlong = 0;
        for (int row = 0; row < Math.min(batching.batchSize(), rows - first); row++) {
            boolean own = row % worldSize == rank;
            int place = 0;
            int piece = firstPieceInRow[(int) rowOrder.idAt((long) first + row)];
            for (; piece != NONE; piece = nextPieceInRow[piece]) {
                if (own) {
                    add(piece, place, step);
                }
                place += pieceLengths[piece];
                step.globalRecords++;
                // The first piece of such a record fills its row.
                if (pieceLengths[piece] == rowLength && pieceStarts[piece] == 0) {
                    step.overlong += batching.isOverlong(lengths[pieceRecords[piece]]) ? 1 : 0;
                }
            }
            step.globalSamples += place;
            step.rows += own ? 1 : 0;
        }
    }

    private void add(int piece, int place, Step step) {
        step.reserveFromPool(step.count + 1, true);
        int entry = step.count++;
        step.poolPositions[entry] = pieceRecords[piece];
        step.pieceRows[entry] = step.rows;
        step.piecePlaces[entry] = place;
        step.pieceStarts[entry] = pieceStarts[piece];
        step.pieceLengths[entry] = pieceLengths[piece];
        step.recordLengths[entry] = lengths[pieceRecords[piece]];
    }

    private void cut(int count) {
        pieces = 0;
        for (int record = 0; record < count; record++) {
            long samples = batching.samples(lengths[record]);
            int own = batching.pieces(lengths[record]);
            for (int piece = 0; piece < own; piece++) {
                if (own > 1 && delivered.apply(record).get(piece)) {
                    continue;
                }
                if (pieces == pieceRecords.length) {
                    grow(Math.max(count + count / 8, Math.multiplyExact(pieces, 2)));
                }
                pieceRecords[pieces] = record;
                pieceStarts[pieces] = piece * rowLength;
                pieceLengths[pieces++] = (int) Math.min(rowLength, samples - (long) piece * rowLength);
            }
        }
    }

    private void grow(int capacity) {
        pieceRecords = Arrays.copyOf(pieceRecords, capacity);
        pieceStarts = Arrays.copyOf(pieceStarts, capacity);
        pieceLengths = Arrays.copyOf(pieceLengths, capacity);
        nextPieceInRow = new int[capacity];
        firstPieceInRow = new int[capacity];
        nextRowWithRoom = new int[capacity];
    }

    private void place(int piece, int soughtRoom) {
        int room = rooms.nextSetBit(soughtRoom);
        if (room < 0 && soughtRoom > pieceLengths[piece]) {
            room = rooms.previousSetBit(soughtRoom);
        }
        int row;
        if (room < pieceLengths[piece]) {
            room = rowLength;
            row = rows++;
            firstPieceInRow[row] = NONE;
        } else {
            row = rowWithRoom[room];
            rowWithRoom[room] = nextRowWithRoom[row];
            rooms.set(room, rowWithRoom[room] != NONE);
        }
        nextPieceInRow[piece] = firstPieceInRow[row];
        firstPieceInRow[row] = piece;
        int left = room - pieceLengths[piece];
        nextRowWithRoom[row] = rooms.get(left) ? rowWithRoom[left] : NONE;
        rowWithRoom[left] = row;
        rooms.set(left);
    }

    /** Gives some pieces rows of their own, so that no batch in the middle of an epoch is short of rows. */
    private void spreadToWholeBatches() {
        for (int row = rows - 1; row >= 0 && rows % batching.batchSize() != 0; ) {
            int piece = firstPieceInRow[row];
            if (nextPieceInRow[piece] == NONE) {
                row--;
            } else {
                firstPieceInRow[row] = nextPieceInRow[piece];
                nextPieceInRow[piece] = NONE;
                firstPieceInRow[rows++] = piece;
            }
        }
    }
}
