package io.millrace.internal.order;

import java.util.function.LongFunction;

/** Epochs whose orders come from a function. */
public record EpochOrders(long size, long windowRecords, boolean isShuffled, LongFunction<Order> orders)
        implements Epochs {
    /** Returns epochs of the same size and window as some others. */
    public static Epochs like(Epochs others, LongFunction<Order> orders) {
        return new EpochOrders(others.size(), others.windowRecords(), others.isShuffled(), orders);
    }

    @Override
    public Order epoch(long epoch) {
        return orders.apply(epoch);
    }
}
