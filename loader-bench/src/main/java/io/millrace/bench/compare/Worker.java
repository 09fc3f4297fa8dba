package io.millrace.bench.compare;

import io.millrace.bench.jobs.Job;
import io.millrace.bench.jobs.Jobs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Runs one job as a {@link Contender}, in a JVM of its own. */
public final class Worker {
    private Worker() {}

    public static void main(String[] args) throws IOException {
        try (Job job = Jobs.named(args[0])) {
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String seconds; (seconds = requests.readLine()) != null; ) {
                System.out.println(rate(job, (long) (Double.parseDouble(seconds) * 1e9)));
            }
        }
    }

    private static double rate(Job job, long nanos) throws IOException {
        job.prepare();
        long start = System.nanoTime();
        long done = 0;
        long elapsed = 0;
        // Looks at the clock less often as steps go by, since a step can take less time than that does.
        for (long steps = 0;
                steps == 0 || (elapsed < nanos && !job.isSingleShot());
                elapsed = System.nanoTime() - start) {
            for (long end = steps + steps / 16 + 1; steps < end; steps++) {
                done += job.step();
            }
        }
        job.prepare(); // again, so that this contender holds on to nothing during the others' turns
        return (double) done * 1e9 / (double) elapsed;
    }
}
