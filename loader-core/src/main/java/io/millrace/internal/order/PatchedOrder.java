package io.millrace.internal.order;

/**
 * An order in which the positions from {@code start} on hold listed records instead of their own. The list may reach
 * past either end of the order.
 *
 * @param keys the keys of the listed records' random numbers
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and its arrays are only read.
public record PatchedOrder(Order order, long start, long[] ids, long[] keys) implements Order {
    @Override
    public long size() {
        return order.size();
    }

    @Override
    public long idAt(long position) {
        return isListed(position) ? ids[(int) (position - start)] : order.idAt(position);
    }

    @Override
    public void fill(long first, int stride, int count, long[] target) {
        if (first >= start + ids.length) {
            order.fill(first, stride, count, target);
        } else {
            Order.super.fill(first, stride, count, target);
        }
    }

    @Override
    public long positionOf(long id) {
        return order.positionOf(id);
    }

    @Override
    public long randomKey(long position, long id) {
        return isListed(position) ? keys[(int) (position - start)] : order.randomKey(position, id);
    }

    @Override
    public Order fork() {
        return new PatchedOrder(order.fork(), start, ids, keys);
    }

    /** The listed records were drawn just before, so their windows are those of the positions that they take. */
    @Override
    public void upcoming(long from, long to, int rank, int worldSize, Runs runs) {
        order.upcoming(from, to, rank, worldSize, runs);
    }

    @Override
    public void toIds(long[] positions, int count) {
        boolean anyListed = false;
        for (int i = 0; i < count; i++) {
            anyListed |= isListed(positions[i]);
        }
        if (anyListed) {
            Order.super.toIds(positions, count);
        } else {
            order.toIds(positions, count);
        }
    }

    private boolean isListed(long position) {
        return position >= start && position - start < ids.length;
    }
}
