/**
 * The seam between file formats and everything else, for those who add a format; start at
 * {@link io.millrace.source.Source}. A format only says where values lie, so all formats share one order and one set
 * of kernels. Memory is never unmapped or freed by force, so nothing that a caller holds can dangle.
 */
@NullMarked
package io.millrace.source;

import org.jspecify.annotations.NullMarked;
