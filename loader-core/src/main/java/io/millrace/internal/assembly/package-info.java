/**
 * Turns a step's records into tensors; start at {@link io.millrace.internal.assembly.Assembler}. A layout decides where
 * each run of values goes, and a part writer puts it there. Nothing is allocated once the buffers have grown.
 */
@NullMarked
package io.millrace.internal.assembly;

import org.jspecify.annotations.NullMarked;
