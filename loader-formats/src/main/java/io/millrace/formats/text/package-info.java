/** Plain text, with a record for each line. */
@NullMarked
package io.millrace.formats.text;

import org.jspecify.annotations.NullMarked;
