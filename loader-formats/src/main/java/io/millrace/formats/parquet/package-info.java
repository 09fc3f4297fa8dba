/** Imports Parquet, a page at a time. Only {@code ParquetFormat} can be loaded without the optional parquet-floor. */
@NullMarked
package io.millrace.formats.parquet;

import org.jspecify.annotations.NullMarked;
