package io.millrace.bench;

import io.millrace.bench.jobs.Job;
import io.millrace.bench.jobs.Jobs;
import java.io.IOException;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Times a job's steps. For a loader an operation is a batch, so the GC profiler gives bytes per batch, and the
 * {@code records} line gives records per second.
 */
@State(Scope.Thread)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 1, jvmArgsAppend = "--add-modules=jdk.incubator.vector")
public abstract class JobBenchmark {
    private Job job = () -> 0;

    /** What the steps have delivered. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.OPERATIONS)
    public static class Delivered {
        public long records;

        @Setup(Level.Iteration)
        public void reset() {
            records = 0;
        }
    }

    /** Returns the job's name, as {@link Jobs#named} takes it. */
    protected abstract String job();

    @Setup
    public void open() throws IOException {
        job = Jobs.named(job());
    }

    @Benchmark
    public void step(Delivered delivered) throws IOException {
        delivered.records += job.step();
    }

    @TearDown
    public void close() throws IOException {
        job.close();
    }
}
