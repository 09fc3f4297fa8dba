/** The JMH benchmarks and the guard on the hot path. Each times a job from {@link io.millrace.bench.jobs.Jobs}. */
@NullMarked
package io.millrace.bench;

import org.jspecify.annotations.NullMarked;
