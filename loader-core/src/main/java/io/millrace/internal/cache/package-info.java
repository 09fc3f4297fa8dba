/**
 * Keeps ranges of remote files on local disk; start at {@link io.millrace.internal.cache.CachedFile}.
 *
 * <p>A range lies in a {@code CacheFile}, of which there are two kinds. A dataset that fits gets a {@code SparseCopy} of
 * each file, which is read in place like a local file and is not evicted while it is open. A larger one passes through
 * the {@code RangeLog}, whose oldest file is evicted whenever room is needed. Java 17 cannot take a mapping back from
 * those who hold its values, so values are copied out of the log, and a copy counts only if its range is still there
 * afterwards.
 *
 * <p>The cache is never trusted: each process verifies a range before it first uses it.
 */
@NullMarked
package io.millrace.internal.cache;

import org.jspecify.annotations.NullMarked;
