/**
 * Datasets kept as a folder of {@code .mill} shards and a manifest; start at
 * {@link io.millrace.internal.folder.FolderSource}. Shards never change and appending only adds to a manifest's end, so a
 * reader's snapshot stays valid, and an earlier state is a prefix of the current one.
 */
@NullMarked
package io.millrace.internal.folder;

import org.jspecify.annotations.NullMarked;
