package io.millrace.formats.fuzz;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Jazzer's way in, which {@code bin/fuzz} starts. */
public final class Fuzzer {
    /** Counted in processor time, so that a busy machine makes no findings. */
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private static final Logger LOG = Logger.getLogger("io.millrace");

    private static Target target;
    private static Sandbox box;

    private Fuzzer() {}

    /** Lists the targets. */
    public static void main(String[] arguments) {
        List.of(Target.values()).forEach(System.out::println);
    }

    /** Puts the seeds of the target that the argument names into {@code corpus}, in the working folder. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        LOG.setLevel(Level.OFF);
        target = Target.valueOf(arguments[0].toUpperCase(Locale.ROOT).replace('-', '_'));
        box = new Sandbox(Files.createTempDirectory(target.toString()));
        List<byte[]> seeds = target.prepare(box);
        for (int seed = 0; seed < seeds.size(); seed++) {
            Files.write(Path.of("corpus", "seed-" + seed), seeds.get(seed));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        Duration start = processorTime();
        Sandbox.attempt(() -> target.use(box, input));
        Duration taken = processorTime().minus(start);
        if (taken.compareTo(LIMIT) > 0) {
            throw new AssertionError(input.length + " bytes took " + taken);
        }
    }

    private static Duration processorTime() {
        return Duration.ofNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
    }
}
