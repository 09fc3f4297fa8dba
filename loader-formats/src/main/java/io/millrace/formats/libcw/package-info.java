/**
 * libcw's dataset files, read in place and written, and its folder of MNIST {@code .bin} files. They open with
 * {@link io.millrace.Dataset#open}; {@link io.millrace.formats.libcw.Libcw} has what is particular to libcw.
 *
 * <pre>
 * file        u32 records, u32 columns, a descriptor per column, the records
 * descriptor  u32 L, L bytes of label, u32 id, u32 variable axes, u32 rank, u32 product of the declared sizes,
 *             maximum and minimum (each a u32 type tag and 8 bytes), per axis u32 declared (0 = variable), u32 largest
 * record      u32 bytes that follow, per column a u32 for each variable axis and then the elements
 * </pre>
 */
@NullMarked
package io.millrace.formats.libcw;

import org.jspecify.annotations.NullMarked;
