/**
 * Keeps memory outside the heap safe without ever freeing it by force: {@link io.millrace.internal.memory.Ledger} has
 * the collector release it in time, and {@link io.millrace.internal.memory.Faults} reports a mapping that has lost its
 * file.
 */
@NullMarked
package io.millrace.internal.memory;

import org.jspecify.annotations.NullMarked;
