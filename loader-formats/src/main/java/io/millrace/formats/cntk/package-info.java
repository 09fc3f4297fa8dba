/**
 * CNTK's binary format (CBF), read in place and written; its text format (CTF), imported; and its reader
 * configurations. All open with {@link io.millrace.Dataset#open}, and {@link io.millrace.formats.cntk.CntkReader} has a
 * configuration's keys as Java options. A sequence is a record, and a stream is a column of shape {@code [*, dim]}.
 */
@NullMarked
package io.millrace.formats.cntk;

import org.jspecify.annotations.NullMarked;
