/** NumPy's {@code .npy} arrays and {@code .npz} archives. Pickles are never run. */
@NullMarked
package io.millrace.formats.numpy;

import org.jspecify.annotations.NullMarked;
