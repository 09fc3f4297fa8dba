/**
 * The way in: open a {@link io.millrace.Dataset}, then read its records in place with a {@link io.millrace.Cursor} or
 * turn them into batches of tensors with a {@link io.millrace.Loader}. {@link io.millrace.DatasetWriter} makes new
 * datasets. Packages under {@code io.millrace.internal} are not API.
 */
@NullMarked
package io.millrace;

import org.jspecify.annotations.NullMarked;
