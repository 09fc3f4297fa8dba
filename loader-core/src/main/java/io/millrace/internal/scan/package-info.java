/** Passes over a source that learn something about it: statistics and lengths. */
@NullMarked
package io.millrace.internal.scan;

import org.jspecify.annotations.NullMarked;
