/**
 * Reads ADIOS BP files of versions 1 to 3 in place; start at {@link io.millrace.formats.adios.BpFile}.
 *
 * <p>The index is parsed into variables, each a list of blocks. Whatever is read, be it a step, a row, a box or a
 * block, is a region of one step: shown in place if it lies whole in one plain block, and gathered otherwise.
 */
@NullMarked
package io.millrace.formats.adios;

import org.jspecify.annotations.NullMarked;
