/**
 * Apache Arrow's IPC files and streams, which include Feather and Hugging Face's cache files. {@link
 * io.millrace.Dataset#open} reads them and {@link io.millrace.Dataset#writeTo} writes them. {@link
 * io.millrace.formats.arrow.ArrowBatches} hands a loader's batches to another process.
 */
@NullMarked
package io.millrace.formats.arrow;

import org.jspecify.annotations.NullMarked;
