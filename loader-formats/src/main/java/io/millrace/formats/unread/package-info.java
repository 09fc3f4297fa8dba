/** Formats that Millrace does not read, but knows well enough to say so. */
@NullMarked
package io.millrace.formats.unread;

import org.jspecify.annotations.NullMarked;
