/**
 * Feeds a loader's batches to the Deep Java Library; start at {@link io.millrace.djl.DjlDataset}.
 *
 * <p>An engine's array does not keep the buffer under it alive, and neither do its views. So a buffer goes back to the
 * loader only when every array that could point into it has closed with its batch.
 */
@NullMarked
package io.millrace.djl;

import org.jspecify.annotations.NullMarked;
