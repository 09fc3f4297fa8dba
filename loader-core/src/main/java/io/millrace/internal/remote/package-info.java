/**
 * Opens remote datasets, and sees to it that a reader never waits for one range after another; start at {@link
 * io.millrace.internal.remote.RemoteSource}.
 */
@NullMarked
package io.millrace.internal.remote;

import org.jspecify.annotations.NullMarked;
