/**
 * A page that shows a dataset; start at {@link io.millrace.formats.preview.Preview}. The page runs no script and loads
 * nothing, and all of its markup goes through {@code Html}, so text from the data stays text.
 */
@NullMarked
package io.millrace.formats.preview;

import org.jspecify.annotations.NullMarked;
