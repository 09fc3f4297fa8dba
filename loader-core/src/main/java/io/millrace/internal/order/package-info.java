/**
 * Decides which record stands at each position of an epoch; start at {@link io.millrace.internal.order.Order}.
 * Nothing here reads a file or a clock, so a seed and an epoch fix the order on every machine.
 */
@NullMarked
package io.millrace.internal.order;

import org.jspecify.annotations.NullMarked;
