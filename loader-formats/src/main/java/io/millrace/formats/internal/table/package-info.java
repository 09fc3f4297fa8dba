/**
 * What the importers of tables share: many files as one, type inference, the rule for missing values, bad records and
 * the threads. A format is a {@link io.millrace.formats.internal.table.TableFormat}, whose tables fill blocks of cells.
 * {@link io.millrace.formats.internal.table.TableImport} does the rest. An inferred type fits every value. Not API.
 */
@NullMarked
package io.millrace.formats.internal.table;

import org.jspecify.annotations.NullMarked;
