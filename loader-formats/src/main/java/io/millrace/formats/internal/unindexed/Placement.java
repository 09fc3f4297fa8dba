package io.millrace.formats.internal.unindexed;

/**
 * Where a column's values lie. Neighbouring columns can share an index, if no more than one of them is variable.
 *
 * @param index each record's position and, for a variable column, its sizes
 * @param offset the bytes from that position to the value
 */
public record Placement(ValueIndex index, long offset) {}
