/** Megatron-LM's token files: a {@code .bin} of sequences and the {@code .idx} that finds them, both read in place. */
@NullMarked
package io.millrace.formats.megatron;

import org.jspecify.annotations.NullMarked;
