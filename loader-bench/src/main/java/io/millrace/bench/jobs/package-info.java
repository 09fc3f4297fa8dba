/** What is timed, written once for JMH and for the comparison; start at {@link io.millrace.bench.jobs.Jobs}. */
@NullMarked
package io.millrace.bench.jobs;

import org.jspecify.annotations.NullMarked;
