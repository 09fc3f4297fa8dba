package io.millrace.internal.order;

import io.millrace.internal.hash.Hash;
import org.jspecify.annotations.Nullable;

/**
 * Shuffles data that is larger than its window.
 *
 * <p>The line of permuted blocks is cut into up to 64 equally long <em>lanes</em>, and position p draws from lane p
 * modulo their number. Each lane has its share of the window: it takes that many blocks at a time and shuffles their
 * records. A rank, which takes every R-th position, therefore stays in its own lanes and reads 1/R of the blocks.
 */
public final class WindowedOrder implements Order {
    static final int MAX_LANES = 64;

    private static final int TILE = 1024;
    private static final int MIN_TILE = 8;
    private static final int CACHED_BLOCKS = 1 << 13;

    private final Blocks blocks;
    private final long windowBlocks;
    private final long key;
    private final long size;
    private final int laneBits;
    private final Lane[] lanes;
    private @Nullable WindowTile reusedTile;
    // A window's blocks are asked for over and over. Each has a pair: its slot + 1, and its ids less its indexes.
    private final long[] cached;

    private final class Lane {
        final int number;
        final long start;
        final long end;
        final long firstSlot;
        final long slots;
        final long windows;
        final Permutation permutation = new Permutation(0, 0);
        long windowStart;
        long windowEnd;

        Lane(int number, int count) {
            this.number = number;
            start = number * (size / count) + Math.min(number, size % count);
            end = start + size / count + (number < size % count ? 1 : 0);
            firstSlot = start == end ? 0 : blocks.slotOf(start);
            slots = start == end ? 0 : blocks.slotOf(end - 1) + 1 - firstSlot;
            long share = windowBlocks / count + (number < windowBlocks % count ? 1 : 0);
            windows = (slots + share - 1) / share;
        }

        /** Windows are made as equal as they can be, so that the last is not a poorly mixed remnant. */
        void enterWindowOf(long index) {
            if (index >= windowStart && index < windowEnd) {
                return;
            }
            long slot = blocks.slotOf(index) - firstSlot;
            long small = slots / windows;
            long large = slots % windows;
            long window = slot < large * (small + 1) ? slot / (small + 1) : (slot - large) / small;
            long from = firstSlot + window * small + Math.min(window, large);
            windowStart = Math.max(start, blocks.start(from));
            windowEnd = Math.min(end, blocks.start(from + small + (window < large ? 1 : 0)));
            permutation.reset(windowEnd - windowStart, Hash.of(Hash.of(key, number), window));
        }

        /** Names the blocks of the windows that open from one index up to another. */
        void upcoming(long from, long to, Runs runs) {
            for (long index = from; index < Math.min(to, end); index = windowEnd) {
                enterWindowOf(index);
                for (long at = windowStart; windowStart >= from && at < windowEnd; ) {
                    long slot = blocks.slotOf(at);
                    long length = Math.min(blocks.start(slot + 1), windowEnd) - at;
                    long id = blocks.firstId(slot) + at - blocks.start(slot);
                    runs.add(id, id + length);
                    at += length;
                }
            }
        }
    }

    public WindowedOrder(Blocks blocks, long windowBlocks, long key) {
        this.blocks = blocks;
        this.windowBlocks = windowBlocks;
        this.key = key;
        size = blocks.start(blocks.count());
        laneBits = Long.numberOfTrailingZeros(Long.highestOneBit(Math.min(windowBlocks, MAX_LANES)));
        lanes = new Lane[1 << laneBits];
        cached = new long[2 * CACHED_BLOCKS];
        for (int number = 0; number < lanes.length; number++) {
            lanes[number] = new Lane(number, lanes.length);
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public long idAt(long position) {
        Lane lane = enter(position);
        long index = lane.start + (position >>> laneBits);
        return idOf(lane.number, lane.windowStart + lane.permutation.idAt(index - lane.windowStart));
    }

    @Override
    public void toIds(long[] positions, int count) {
        int at = 0;
        for (; count - at >= MIN_TILE; at += TILE) {
            applyToTile(positions, at, Math.min(count, at + TILE));
        }
        for (; at < count; at++) {
            positions[at] = idAt(positions[at]);
        }
    }

    @Override
    public long positionOf(long id) {
        long index = blocks.indexOf(id);
        int number = (int) Math.min(index / Math.max(size >>> laneBits, 1), lanes.length - 1);
        while (lanes[number].start > index) { // The first lanes may be one longer.
            number--;
        }
        Lane lane = lanes[number];
        lane.enterWindowOf(index);
        long inLane = lane.windowStart - lane.start + lane.permutation.positionOf(index - lane.windowStart);
        return (inLane << laneBits) + number;
    }

    @Override
    public Order fork() {
        return new WindowedOrder(blocks.fork(), windowBlocks, key);
    }

    @Override
    public void upcoming(long from, long to, int rank, int worldSize, Runs runs) {
        int period = Math.min(Integer.lowestOneBit(worldSize), lanes.length);
        for (int number = rank % period; number < lanes.length; number += period) {
            Lane lane = lanes[number];
            long skew = lanes.length - 1L - number;
            lane.upcoming(lane.start + ((from + skew) >>> laneBits), lane.start + ((to + skew) >>> laneBits), runs);
        }
    }

    /** Returns a position's lane, in the position's window. */
    private Lane enter(long position) {
        Lane lane = lanes[(int) position & (lanes.length - 1)];
        lane.enterWindowOf(lane.start + (position >>> laneBits));
        return lane;
    }

    private void applyToTile(long[] positions, int from, int to) {
        if (reusedTile == null) {
            reusedTile = new WindowTile(TILE + MAX_LANES, laneBits);
        }
        WindowTile tile = reusedTile;
        // Evenly spaced positions meet the same lanes in the same slots, call after call.
        long stride = Math.max(1, positions[from + 1] - positions[from]);
        int shift = (int) (positions[from] / stride % MAX_LANES) - from;
        for (int i = tile.put(positions, from, to, shift); i < to; i = tile.put(positions, i + 1, to, shift)) {
            Lane lane = enter(positions[i]);
            long firstPosition = ((lane.windowStart - lane.start) << laneBits) + lane.number;
            tile.bind(i + shift, lane.permutation, firstPosition, lane.windowStart, positions[i]);
        }
        tile.shuffle(from + shift, to + shift);
        for (int i = take(tile, positions, from, to, shift); i < to; i = take(tile, positions, i + 1, to, shift)) {
            long index = tile.index(i + shift);
            positions[i] = index == WindowTile.UNKNOWN ? idAt(positions[i]) : idOf((int) positions[i], index);
        }
    }

    /** Replaces positions with ids while the tile and the cache have them, and returns where it stopped. */
    private int take(WindowTile tile, long[] positions, int from, int to, int shift) {
        for (int i = from; i < to; i++) {
            long index = tile.index(i + shift);
            if (index == WindowTile.UNKNOWN) {
                return i;
            }
            long slot = blocks.slotOf(index);
            int cell = cell((int) positions[i], slot);
            if (cached[cell] != slot + 1) {
                return i;
            }
            positions[i] = index + cached[cell + 1];
        }
        return to;
    }

    private long idOf(int lane, long index) {
        long slot = blocks.slotOf(index);
        int cell = cell(lane, slot);
        if (cached[cell] != slot + 1) {
            cached[cell] = slot + 1;
            cached[cell + 1] = blocks.firstId(slot) - blocks.start(slot);
        }
        return index + cached[cell + 1];
    }

    /** Takes a lane, or any of its positions. */
    private int cell(int lane, long slot) {
        return (2 * (((int) slot << laneBits) + (lane & (lanes.length - 1)))) & (cached.length - 1);
    }
}
