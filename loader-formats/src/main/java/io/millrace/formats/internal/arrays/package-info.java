/**
 * What {@code .npy}, {@code .npz} and IDX share: records of equal size, one after another. A format describes a record
 * with a {@link io.millrace.formats.internal.arrays.RecordLayout} and adds its arrays to an {@link io.millrace.formats.internal.arrays.ArraySet}.
 */
@NullMarked
package io.millrace.formats.internal.arrays;

import org.jspecify.annotations.NullMarked;
