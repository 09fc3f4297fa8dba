/** Finds the files that a folder or a glob stands for. It knows no format. */
@NullMarked
package io.millrace.internal.files;

import org.jspecify.annotations.NullMarked;
