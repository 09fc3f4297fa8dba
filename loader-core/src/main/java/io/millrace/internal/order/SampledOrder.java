package io.millrace.internal.order;

import io.millrace.internal.hash.Hash;

/** Goes through the cells of an {@link AliasTable} in some order, and draws a record from each. */
public final class SampledOrder implements Order {
    private static final int TILE = 512;
    // Aliases this close together are read as one run.
    private static final int GAP_RECORDS = 16;

    private final Order cells;
    private final AliasTable table;
    private final long key;
    private final long[] scratch = new long[TILE];

    public SampledOrder(Order cells, AliasTable table, long key) {
        this.cells = cells;
        this.table = table;
        this.key = key;
    }

    /** Returns epochs that go through a table's cells as the given ones go through records. */
    public static Epochs epochs(Epochs cells, AliasTable table, long seed) {
        return EpochOrders.like(
                cells, epoch -> new SampledOrder(cells.epoch(epoch), table, Hash.of(Hash.of(seed, epoch), -3)));
    }

    @Override
    public long size() {
        return cells.size();
    }

    @Override
    public long idAt(long position) {
        return table.draw(cells.idAt(position), key);
    }

    @Override
    public void fill(long first, int stride, int count, long[] ids) {
        cells.fill(first, stride, count, ids);
        table.drawAll(ids, count, key, scratch);
    }

    @Override
    public void toIds(long[] positions, int count) {
        cells.toIds(positions, count);
        table.drawAll(positions, count, key, scratch);
    }

    /** A record may come many times, each with random numbers of its own. */
    @Override
    public long randomKey(long position, long id) {
        return Hash.of(id, position);
    }

    @Override
    public Order fork() {
        return new SampledOrder(cells.fork(), table, key);
    }

    @Override
    public void upcoming(long from, long to, int rank, int worldSize, Runs runs) {
        cells.upcoming(from, to, rank, worldSize, (first, end) -> {
            runs.add(first, end);
            if (end - first < table.size()) {
                nameAliases(first, end, runs);
            }
        });
    }

    /** Names the records outside a run of cells that those cells give. */
    private void nameAliases(long firstCell, long endCell, Runs runs) {
        long first = 0;
        long end = 0;
        for (long cell = firstCell; cell < endCell; cell++) {
            long id = table.draw(cell, key);
            if (id >= firstCell && id < endCell) {
                continue;
            }
            if (first == end || id < first || id > end + GAP_RECORDS) {
                addIfAny(first, end, runs);
                first = id;
                end = id;
            }
            end = Math.max(end, id + 1);
        }
        addIfAny(first, end, runs);
    }

    private static void addIfAny(long first, long end, Runs runs) {
        if (first < end) {
            runs.add(first, end);
        }
    }
}
