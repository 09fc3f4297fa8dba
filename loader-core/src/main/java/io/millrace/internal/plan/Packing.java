package io.millrace.internal.plan;

import io.millrace.internal.order.Permutation;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Packs a pool into rows of one length. A record that is longer than a row is cut into pieces. Pieces are placed longest
 * first, each in the fullest row that has room, and the rows are then shuffled.
 */
final class Packing implements Grouping {
    private static final int NONE = -1;

    private final Batching batching;
    private final int rowLength;
    private final IndexSort sort = new IndexSort();
    private final Permutation rowOrder = new Permutation(0, 0);
    // The open rows, as a linked list for each amount of room.
    private final int[] rowWithRoom;
    private final BitSet rooms;
    private long[] ids = {};
    private int[] lengths = {};
    private int pieces;
    private int[] pieceRecords = {};
    private int[] pieceStarts = {};
    private int[] pieceLengths = {};
    private int[] nextPieceInRow = {};
    private int rows;
    private int[] firstPieceInRow = {};
    private int[] nextRowWithRoom = {};

    Packing(Batching batching) {
        this.batching = batching;
        rowLength = batching.rowLength();
        rowWithRoom = new int[rowLength + 1];
        rooms = new BitSet(rowLength + 1);
    }

    @Override
    public int group(long[] poolIds, int[] poolLengths, int count, long key, boolean lastPool) {
        ids = poolIds;
        lengths = poolLengths;
        cut(count);
        rows = 0;
        rooms.clear();
        int[] ascending = sort.ascending(pieceLengths, pieces);
        for (int i = pieces - 1; i >= 0; i--) {
            place(ascending[i]);
        }
        if (!lastPool) {
            spreadToWholeBatches();
        }
        rowOrder.reset(rows, key);
        boolean keepShort = !(lastPool && batching.dropLast()) && rows % batching.batchSize() > 0;
        return rows / batching.batchSize() + (keepShort ? 1 : 0);
    }

    @Override
    public void fill(int batch, int rank, int worldSize, Step step) {
        int first = batch * batching.batchSize();
        step.count = 0;
        step.rows = 0;
        step.globalRecords = 0;
        step.globalSamples = 0;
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
            }
            step.globalSamples += place;
            step.rows += own ? 1 : 0;
        }
    }

    private void add(int piece, int place, Step step) {
        step.reserve(step.count + 1, true);
        int entry = step.count++;
        step.ids[entry] = ids[pieceRecords[piece]];
        step.pieceRows[entry] = step.rows;
        step.piecePlaces[entry] = place;
        step.pieceStarts[entry] = pieceStarts[piece];
        step.pieceLengths[entry] = pieceLengths[piece];
        step.recordLengths[entry] = lengths[pieceRecords[piece]];
    }

    private void cut(int count) {
        pieces = 0;
        for (int record = 0; record < count; record++) {
            long length = (long) lengths[record] + (batching.separated() ? 1 : 0);
            long start = 0;
            do {
                if (pieces == pieceRecords.length) {
                    grow(Math.max(count + count / 8, Math.multiplyExact(pieces, 2)));
                }
                pieceRecords[pieces] = record;
                pieceStarts[pieces] = (int) start;
                pieceLengths[pieces++] = (int) Math.min(rowLength, length - start);
                start += rowLength;
            } while (start < length);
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

    private void place(int piece) {
        int room = rooms.nextSetBit(pieceLengths[piece]);
        int row;
        if (room < 0) {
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
