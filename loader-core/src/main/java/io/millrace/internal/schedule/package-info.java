/**
 * Turns a loader's options, and the checkpoint that it resumes from, into the order of each epoch; start at
 * {@link io.millrace.internal.schedule.Schedule}.
 *
 * <p>A run is a series of {@code Phase}s. A new one begins when shards are appended, or when a resumed run changes its
 * batch size or its weights. No record may repeat or be skipped there, yet a checkpoint lists no ids. So it keeps the
 * checkpoints at which the changes were made, and resuming replays them to find the records that are still due.
 */
@NullMarked
package io.millrace.internal.schedule;

import org.jspecify.annotations.NullMarked;
