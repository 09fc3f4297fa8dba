package io.millrace.formats.internal.table;

import io.millrace.schema.DataException;

/**
 * A row that cannot be a record.
 *
 * @param row its number in messages
 * @param error where it is and what is wrong
 * @param certain false if a later row may yet give a column the type or shape that this one needs
 */
public record Fault(long row, DataException error, boolean certain) {}
