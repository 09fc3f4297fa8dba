/** Runs Millrace and its peers in turns and reports the ratios; start at {@link io.millrace.bench.compare.Comparison}. */
@NullMarked
package io.millrace.bench.compare;

import org.jspecify.annotations.NullMarked;
