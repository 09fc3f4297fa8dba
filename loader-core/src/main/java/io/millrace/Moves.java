package io.millrace;

/** Counts a cursor's moves, so that a {@link Value} can tell that it has been left behind. */
final class Moves {
    long count;
}
