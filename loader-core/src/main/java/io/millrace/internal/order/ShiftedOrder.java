package io.millrace.internal.order;

import io.millrace.internal.hash.Hash;

/**
 * An order that starts at position {@code shift}; those before it are never asked for. Random numbers are keyed by
 * position, so it suits an order that cannot tell how often a record has come.
 */
public record ShiftedOrder(Order order, long shift) implements Order {
    @Override
    public long size() {
        return shift + order.size();
    }

    @Override
    public long idAt(long position) {
        return order.idAt(position - shift);
    }

    @Override
    public void fill(long first, int stride, int count, long[] ids) {
        order.fill(first - shift, stride, count, ids);
    }

    @Override
    public long randomKey(long position, long id) {
        return Hash.of(Hash.of(id, ~shift), position);
    }

    @Override
    public Order fork() {
        return new ShiftedOrder(order.fork(), shift);
    }

    @Override
    public void upcoming(long from, long to, int rank, int worldSize, Runs runs) {
        if (to > shift) {
            order.upcoming(
                    Math.max(from - shift, 0), to - shift, Math.floorMod(rank - shift, worldSize), worldSize, runs);
        }
    }
}
