/**
 * What the libcw and CNTK formats share; not for applications. Their files store records one after another with no
 * index, so opening walks them with a {@link io.millrace.formats.internal.unindexed.WordReader}, checks every size, and keeps
 * what it found in {@link io.millrace.formats.internal.unindexed.ValueIndex}es. Reading then trusts only those.
 */
@NullMarked
package io.millrace.formats.internal.unindexed;

import org.jspecify.annotations.NullMarked;
