/** Imports CSV and TSV as people save them. FastCSV splits the cells; this package finds the dialect and the header. */
@NullMarked
package io.millrace.formats.csv;

import org.jspecify.annotations.NullMarked;
