/**
 * Arrow's IPC container: its schemas, messages and buffers. {@link io.millrace.formats.internal.ipc.IpcFile} finds the
 * arrays of a file, and {@link io.millrace.formats.internal.ipc.IpcWriter} writes them. Nothing here knows of columns.
 */
@NullMarked
package io.millrace.formats.internal.ipc;

import org.jspecify.annotations.NullMarked;
