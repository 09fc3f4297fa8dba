/**
 * Arithmetic on elements. Bulk kernels work on small arrays, never on a mapping: a vectorized loop over a file that
 * has been truncated would kill the JVM, whereas a copy out of it fails with an error.
 */
@NullMarked
package io.millrace.internal.kernel;

import org.jspecify.annotations.NullMarked;
