/**
 * Groups an order into global batches and deals them to ranks; start at {@link io.millrace.internal.plan.Plan}. A global
 * batch never depends on the world size or the threads.
 */
@NullMarked
package io.millrace.internal.plan;

import org.jspecify.annotations.NullMarked;
