/** Arrays without a header, as NumPy's {@code tofile} writes them. The user says what they hold. */
@NullMarked
package io.millrace.formats.raw;

import org.jspecify.annotations.NullMarked;
