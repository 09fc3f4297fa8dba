/** Makes the files that benchmarks read, once, from fixed seeds. */
@NullMarked
package io.millrace.bench.data;

import org.jspecify.annotations.NullMarked;
