package io.millrace.formats.internal.table;

import io.millrace.schema.DataException;

/** A row that cannot be a record: its number in messages, and the error that says where it is and what is wrong. */
public record Fault(long row, DataException error) {}
