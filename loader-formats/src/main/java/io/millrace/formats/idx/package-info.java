/** IDX, the format of MNIST and its relatives: one big-endian array, plain or gzipped. */
@NullMarked
package io.millrace.formats.idx;

import org.jspecify.annotations.NullMarked;
