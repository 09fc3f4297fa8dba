/** What several formats share. Nothing here or below is public API. */
@NullMarked
package io.millrace.formats.internal;

import org.jspecify.annotations.NullMarked;
