package io.millrace.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Fails when batch assembly allocates, or falls far below a plain copy loop in the same run. Both run on one thread, so
 * the ratio does not depend on the number of cores. Arguments are extra JVM options for the loader's runs.
 */
public final class Guard {
    private static final List<Limit> LIMITS = List.of(
            new Limit("uint8x784:float32:256:250000", 0.8, 100, 2),
            new Limit("float32x32:float32:1024:1500000", 0.9, 100, 2),
            new Limit("uint16~204:int64:64:500000", 0.3, 100, 2),
            new Limit("shards/float32x32:float32:1024:1500000", 0.6, 100, 2),
            new Limit("filter/float32x32:float32:1024:1500000", 0.5, 100, 2),
            // Only 21 batches share what it takes to start an epoch here.
            // Allocation settles after about 2,000 batches, which take several seconds on a busy machine.
            new Limit("uint8x150528:float32:64:1300", 0.5, 1000, 12));

    /**
     * What a workload, or a feature on one, must keep to.
     *
     * @param floor the least ratio to the copy loop: under half of what is usual
     */
    private record Limit(String workload, double floor, double bytesPerBatch, int warmUpSeconds) {}

    private Guard() {}

    public static void main(String[] slowingOptions) throws RunnerException {
        List<String> faults = new ArrayList<>();
        for (Limit limit : LIMITS) {
            String workload = limit.workload();
            RunResult loader = run(workload, "one-thread", limit.warmUpSeconds(), slowingOptions);
            double ratio = best(loader) / best(run(workload.replaceFirst(".*/", ""), "copy-loop", 2));
            double bytes = Objects.requireNonNull(loader.getSecondaryResults().get("gc.alloc.rate.norm"))
                    .getStatistics()
                    .getMin();
            System.out.printf(
                    "%-40s %5.2fx the copy loop (floor %.2fx), %4.0f bytes per batch%n",
                    workload, ratio, limit.floor(), bytes);
            if (!(ratio >= limit.floor())) {
                faults.add(workload + " has become too slow");
            }
            if (!(bytes < limit.bytesPerBatch())) {
                faults.add(workload + " allocates");
            }
        }
        faults.forEach(System.err::println);
        System.exit(faults.isEmpty() ? 0 : 1);
    }

    /** Noise only ever slows an iteration down, so the best one is the steadiest figure. */
    private static double best(RunResult result) {
        return result.getPrimaryResult().getStatistics().getMax();
    }

    private static RunResult run(String workload, String kind, int warmUpSeconds, String... jvmOptions)
            throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(WorkloadBenchmark.class.getName())
                        .param("workload", workload)
                        .param("kind", kind)
                        .jvmArgsPrepend(jvmOptions)
                        .warmupIterations(warmUpSeconds)
                        .measurementIterations(5)
                        .measurementTime(TimeValue.milliseconds(400))
                        .addProfiler(GCProfiler.class)
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .runSingle();
    }
}
