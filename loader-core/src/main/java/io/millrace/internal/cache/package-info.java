/**
 * Keeps ranges of remote files on local disk; start at {@link io.millrace.internal.cache.CachedFile}.
 *
 * <p>A dataset that fits gets a {@code Copy} of each file, which fills up in place, is read like a local file, and is
 * never evicted while it is open. A larger one passes through the {@code Log}, whose oldest segment is evicted whenever
 * room is needed; its values are copied out, and the copy counts only if the segment is still alive afterwards.
 *
 * <p>The cache is never trusted: each process verifies an extent before it first uses it.
 */
@NullMarked
package io.millrace.internal.cache;

import org.jspecify.annotations.NullMarked;
