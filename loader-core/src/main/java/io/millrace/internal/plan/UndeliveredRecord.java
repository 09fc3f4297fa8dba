package io.millrace.internal.plan;

import java.util.BitSet;

/**
 * A record that had been drawn from the order, but not delivered in full, when a run changed its options.
 *
 * @param randomKey the key of its random numbers
 * @param drawnAt the position at which it was first drawn
 * @param deliveredPieces those of its pieces that have come, if it is cut. It is only read
 */
public record UndeliveredRecord(long id, long randomKey, long drawnAt, BitSet deliveredPieces) {}
