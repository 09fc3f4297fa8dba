/** Reads and writes {@code .mill} files, as {@code formats.md} specifies them. */
@NullMarked
package io.millrace.internal.mill;

import org.jspecify.annotations.NullMarked;
