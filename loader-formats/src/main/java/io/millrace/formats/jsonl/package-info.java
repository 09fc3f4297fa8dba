/** Imports JSON Lines: an object per record, a column per key. Jackson parses it. */
@NullMarked
package io.millrace.formats.jsonl;

import org.jspecify.annotations.NullMarked;
