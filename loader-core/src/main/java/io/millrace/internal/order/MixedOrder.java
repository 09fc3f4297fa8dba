package io.millrace.internal.order;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Interleaves draws from several sources. Each source is drawn from in its own order, pass after pass.
 *
 * <p>The sources are halved again and again, and each split has an {@link Interleaving}. If a source is
 * windowed, each of the 64 lanes is interleaved on its own, which keeps a rank to its own blocks. That would
 * disturb a source in file order, so a mix that has one uses no lanes.
 */
final class MixedOrder implements Order {
    /**
     * One source's part in an epoch.
     *
     * @param firstId the id that its record 0 has in the mix
     * @param firstDraw how many draws, over all passes, come before this epoch's
     * @param draws how many this epoch makes
     */
    record Share(Epochs epochs, long firstId, long firstDraw, long draws) {}

    private static final int TILE = 1024;
    private static final int LANE_BITS = Integer.numberOfTrailingZeros(WindowedOrder.MAX_LANES);
    private static final int FIRST = 2;

    private final List<Share> shares;
    private final long key;
    private final boolean repeatsDiffer;
    private final long[] drawsBefore;
    private final int laneBits;
    // For each source, the orders of its latest even and odd passes, and of its first in this epoch.
    private final @Nullable Order[] orders;
    private final long[] passes;
    // For each split, named by the first source of its right side, and for each lane. Made on first use.
    private final Interleaving[][] splits;
    // The draws that are being sorted by source, and where the id of each belongs.
    private final long[] draws = new long[TILE];
    private final int[] entries = new int[TILE];
    private final long[] spareDraws = new long[TILE];
    private final int[] spareEntries = new int[TILE];
    // For each depth of splits, which side each of some consecutive positions draws from.
    private final byte[][] marks;
    private int drawnSource;

    MixedOrder(List<Share> shares, long key, boolean repeatsDiffer) {
        this.repeatsDiffer = repeatsDiffer;
        this.shares = shares;
        this.key = key;
        drawsBefore = new long[shares.size() + 1];
        for (int i = 0; i < shares.size(); i++) {
            drawsBefore[i + 1] = drawsBefore[i] + shares.get(i).draws();
        }
        boolean windowed = shares.stream()
                .map(Share::epochs)
                .anyMatch(own -> own.windowRecords() >= WindowedOrder.MAX_LANES && own.windowRecords() < own.size());
        laneBits = windowed && shares.stream().allMatch(share -> share.epochs().isShuffled()) ? LANE_BITS : 0;
        orders = new Order[(FIRST + 1) * shares.size()];
        passes = new long[orders.length];
        splits = new Interleaving[shares.size()][0];
        marks = new byte[Integer.SIZE - Integer.numberOfLeadingZeros(shares.size())][TILE];
    }

    @Override
    public long size() {
        return drawsBefore[shares.size()];
    }

    @Override
    public long idAt(long position) {
        long draw = drawAt(position);
        Share share = shares.get(drawnSource);
        long records = share.epochs().size();
        return share.firstId() + pass(drawnSource, draw / records).idAt(draw % records);
    }

    /** Consecutive positions take consecutive draws from each side of a split, which saves most of the work. */
    @Override
    public void fill(long first, int stride, int count, long[] ids) {
        if (stride != 1 || laneBits > 0) {
            Order.super.fill(first, stride, count, ids);
            return;
        }
        for (int at = 0; at < count; at += TILE) {
            fillRun(0, shares.size(), 0, first + at, ids, at, Math.min(TILE, count - at));
        }
    }

    /** Sorts the positions by source, split after split, and has each source's order work out its own together. */
    @Override
    public void toIds(long[] positions, int count) {
        for (int at = 0; at < count; at += TILE) {
            int length = Math.min(TILE, count - at);
            System.arraycopy(positions, at, draws, 0, length);
            for (int i = 0; i < length; i++) {
                entries[i] = at + i;
            }
            resolve(0, shares.size(), 0, length, positions);
        }
    }

    @Override
    public long randomKey(long position, long id) {
        if (!repeatsDiffer) {
            return id;
        }
        long draw = drawAt(position);
        Share share = shares.get(drawnSource);
        long records = share.epochs().size();
        long firstPass = share.firstDraw() / records;
        long before = draw / records - firstPass;
        long skipped = share.firstDraw() % records;
        if (before > 0
                && skipped > 0
                && pass(drawnSource, firstPass, FIRST).positionOf(id - share.firstId()) < skipped) {
            before--; // The first pass gave this record to an earlier epoch.
        }
        return RecordRandom.again(id, before);
    }

    /** Returns what each source has yet to give at a position, if the draws at some earlier ones are taken back. */
    List<Undrawn> undrawn(long position, long[] takenBack) {
        List<LongStream.Builder> returned =
                shares.stream().map(share -> LongStream.builder()).toList();
        for (long earlier : takenBack) {
            long draw = drawAt(earlier);
            returned.get(drawnSource).add(draw);
        }
        long[][] next = new long[shares.size()][1 << laneBits];
        for (int lane = 0; !shares.isEmpty() && lane < 1 << laneBits; lane++) {
            findNextDraws(0, shares.size(), lane, inLane(Math.min(position, size()), lane), next);
        }
        return IntStream.range(0, shares.size())
                .mapToObj(i -> Undrawn.of(
                        next[i], shares.get(i).firstDraw(), returned.get(i).build()))
                .toList();
    }

    /** Finds the draw that each of sources {@code low} to {@code high} makes next in a lane, after so many there. */
    private void findNextDraws(int low, int high, int lane, long count, long[][] next) {
        if (high - low == 1) {
            next[low][lane] = drawOf(shares.get(low).firstDraw(), drawsBefore[low], count << laneBits | lane);
            return;
        }
        int middle = (low + high) >>> 1;
        long rights = split(low, high)[lane].rightsBefore(count, key + middle, laneBits, lane);
        findNextDraws(low, middle, lane, count - rights, next);
        findNextDraws(middle, high, lane, rights, next);
    }

    /** Sets {@link #drawnSource} to the source of a position, and returns which of its draws that is. */
    private long drawAt(long position) {
        long draw = position;
        int low = 0;
        int high = shares.size();
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            draw = sideAt(split(low, high), key + middle, laneBits, draw);
            if (draw >= 0) {
                high = middle;
            } else {
                low = middle;
                draw = ~draw;
            }
        }
        drawnSource = low;
        return drawOf(shares.get(low).firstDraw(), drawsBefore[low], draw);
    }

    /** Takes a position among some sources, and returns that among the left ones or its complement among the right. */
    private static long sideAt(Interleaving[] lanes, long key, int laneBits, long position) {
        int lane = (int) position & (lanes.length - 1);
        long draw = lanes[lane].drawAt(position >>> laneBits, key, laneBits, lane);
        return draw << laneBits | ((lane ^ (draw >> (Long.SIZE - 1))) & (lanes.length - 1));
    }

    /** Returns the draw at a position of one source, which follows so many of the other sources' draws in the lanes. */
    private long drawOf(long firstDraw, long before, long position) {
        long laneMask = (1L << laneBits) - 1;
        return firstDraw + (position & ~laneMask) + ((position - before) & laneMask);
    }

    /** Puts the ids at consecutive positions among sources {@code low} to {@code high} in an array, from {@code at}. */
    private void fillRun(int low, int high, int depth, long first, long[] ids, int at, int count) {
        if (count == 0) {
            return;
        }
        if (high - low == 1) {
            fillDraws(low, shares.get(low).firstDraw() + first, ids, at, count);
            return;
        }
        int middle = (low + high) >>> 1;
        Interleaving split = split(low, high)[0];
        int lefts = count - split.mark(first, count, key + middle, marks[depth]);
        long firstRight = split.rightsBefore(first, key + middle, 0, 0);
        fillRun(low, middle, depth + 1, first - firstRight, ids, at, lefts);
        fillRun(middle, high, depth + 1, firstRight, ids, at + lefts, count - lefts);
        System.arraycopy(ids, at, draws, 0, count);
        merge(draws, marks[depth], lefts, ids, at, count);
    }

    private void fillDraws(int source, long firstDraw, long[] ids, int at, int count) {
        long firstId = shares.get(source).firstId();
        long records = shares.get(source).epochs().size();
        for (int done = 0; done < count; ) {
            long position = (firstDraw + done) % records;
            int length = (int) Math.min(count - done, records - position);
            pass(source, (firstDraw + done) / records).fill(position, 1, length, draws);
            for (int i = 0; i < length; i++) {
                draws[i] += firstId;
            }
            System.arraycopy(draws, 0, ids, at + done, length);
            done += length;
        }
    }

    /** Interleaves the left side's ids and the right side's after them, with no branch to mispredict. */
    private static void merge(long[] sides, byte[] marks, int lefts, long[] ids, int at, int count) {
        int rights = 0;
        for (int i = 0; i < count; i++) {
            int left = i - rights;
            ids[at + i] = sides[left + ((lefts + rights - left) & -marks[i])];
            rights += marks[i];
        }
    }

    /** Finds the ids for some of the {@link #draws}, which are positions among sources {@code low} to {@code high}. */
    private void resolve(int low, int high, int from, int to, long[] ids) {
        if (from == to) {
            return;
        }
        if (high - low == 1) {
            for (int at = from; at < to; ) {
                at = resolveInOnePass(low, at, to, ids);
            }
            return;
        }
        int middle = (low + high) >>> 1;
        findSides(split(low, high), key + middle, from, to);
        int firstRight = sortBySide(from, to);
        resolve(low, middle, from, firstRight, ids);
        resolve(middle, high, firstRight, to, ids);
    }

    private void findSides(Interleaving[] lanes, long splitKey, int from, int to) {
        if (lanes.length == 1) {
            lanes[0].toDraws(draws, from, to, splitKey);
            return;
        }
        for (int i = from; i < to; i++) {
            draws[i] = sideAt(lanes, splitKey, LANE_BITS, draws[i]);
        }
    }

    /** Moves the left side's draws to the front, with no branch to mispredict, and returns where they end. */
    private int sortBySide(int from, int to) {
        int rights = 0;
        for (int i = from; i < to; i++) {
            long draw = draws[i];
            int entry = entries[i];
            draws[i - rights] = draw;
            entries[i - rights] = entry;
            spareDraws[rights] = ~draw;
            spareEntries[rights] = entry;
            rights += (int) (draw >>> (Long.SIZE - 1));
        }
        System.arraycopy(spareDraws, 0, draws, to - rights, rights);
        System.arraycopy(spareEntries, 0, entries, to - rights, rights);
        return to - rights;
    }

    /** Finds the ids for a source's draws while they are of one pass, and returns where it stopped. */
    private int resolveInOnePass(int source, int from, int to, long[] ids) {
        Share share = shares.get(source);
        long records = share.epochs().size();
        long before = drawsBefore[source];
        long pass = drawOf(share.firstDraw(), before, draws[from]) / records;
        long first = share.firstDraw() - pass * records;
        int count = 0;
        for (; count < to - from; count++) {
            long position = drawOf(first, before, draws[from + count]);
            if (position < 0 || position >= records) {
                break;
            }
            spareDraws[count] = position;
        }
        pass(source, pass).toIds(spareDraws, count);
        long firstId = share.firstId();
        for (int i = 0; i < count; i++) {
            ids[entries[from + i]] = firstId + spareDraws[i];
        }
        return from + count;
    }

    private Interleaving[] split(int low, int high) {
        int middle = (low + high) >>> 1;
        if (splits[middle].length == 0) {
            Interleaving[] lanes = new Interleaving[1 << laneBits];
            for (int lane = 0; lane < lanes.length; lane++) {
                long left = inLaneBefore(middle, lane) - inLaneBefore(low, lane);
                long total = inLaneBefore(high, lane) - inLaneBefore(low, lane);
                boolean same = lane > 0 && lanes[lane - 1].isOf(left, total);
                lanes[lane] = same ? lanes[lane - 1] : new Interleaving(left, total);
            }
            splits[middle] = lanes;
        }
        return splits[middle];
    }

    @Override
    public Order fork() {
        return new MixedOrder(shares, key, repeatsDiffer);
    }

    @Override
    public void upcoming(long from, long to, int rank, int worldSize, Runs runs) {
        long window = Math.max(
                1,
                shares.stream()
                        .mapToLong(share -> share.epochs().windowRecords())
                        .sum());
        for (int source = 0; source < shares.size(); source++) {
            Share share = shares.get(source);
            long records = share.epochs().size();
            long first = share.firstDraw() + multiplyDivide(from, share.draws(), size());
            long end = share.firstDraw() + multiplyDivide(to, share.draws(), size());
            // An epoch may begin within a window. A rare source's lasts so long that it is named again, to stay cached.
            boolean rare =
                    share.epochs().windowRecords() > 1.5 * (double) window * (double) share.draws() / (double) size();
            if (from == 0 || (rare && from / window != to / window)) {
                first = Math.max(
                        first / records * records, first - share.epochs().windowRecords());
            }
            for (long pass = first / records; pass * records < Math.min(end, first + records); pass++) {
                long origin = pass * records;
                int ownRank = Math.floorMod(rank + share.firstDraw() - drawsBefore[source] - origin, worldSize);
                pass(source, pass)
                        .upcoming(
                                Math.max(first - origin, 0),
                                Math.min(end - origin, records),
                                ownRank,
                                worldSize,
                                (firstId, endId) -> runs.add(share.firstId() + firstId, share.firstId() + endId));
            }
        }
    }

    /** Deals all draws to the lanes in turn, and returns how many a lane gets from the sources before this one. */
    private long inLaneBefore(int source, int lane) {
        return inLane(drawsBefore[source], lane);
    }

    /** Returns how many of the first so many positions lie in a lane. */
    private long inLane(long positions, int lane) {
        return (positions + (1 << laneBits) - 1 - lane) >>> laneBits;
    }

    private Order pass(int source, long pass) {
        return pass(source, pass, (int) (pass & 1));
    }

    private Order pass(int source, long pass, int kind) {
        int slot = (FIRST + 1) * source + kind;
        Order order = orders[slot];
        if (order == null || passes[slot] != pass) {
            order = shares.get(source).epochs().epoch(pass);
            orders[slot] = order;
            passes[slot] = pass;
        }
        return order;
    }

    /** Returns a * b / c exactly, though the product may pass 64 bits: the estimate's small error survives wrapping. */
    private static long multiplyDivide(long a, long b, long c) {
        long quotient = (long) ((double) a * (double) b / (double) c);
        long remainder = a * b - quotient * c;
        return remainder < 0 ? quotient - 1 : remainder >= c ? quotient + 1 : quotient;
    }
}
