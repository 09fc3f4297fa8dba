/**
 * What the CSV, JSON Lines and Parquet importers share: type inference, the rule for missing values, and the threads.
 * A format is a {@link io.millrace.formats.internal.table.Table} that fills blocks of cells; start at
 * {@link io.millrace.formats.internal.table.TableImport}. An inferred type fits every value in the file. Not API.
 */
@NullMarked
package io.millrace.formats.internal.table;

import org.jspecify.annotations.NullMarked;
