package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.ElementType;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class SoakTest {
    @TempDir
    Path folder;

    @Test
    void everythingLevelsOffWithinSeconds() throws Exception {
        soak(3, 3);
    }

    @Test
    @Tag("slow")
    void everythingStaysLevelForTenMinutes() throws Exception {
        System.out.print(soak(600, 10));
    }

    private String soak(int seconds, int periods) throws Exception {
        // The heap's limit is also that of direct memory, and is too high to be what keeps it level.
        return new Jvm(Soak.class)
                .options("-Xmx4g", Jvm.VECTOR_MODULE)
                .patience(Duration.ofSeconds(seconds + 120))
                .run(folder, seconds, periods);
    }

    /** Opens, loads, abandons, replaces and closes at random, and checks every batch. */
    static final class Soak {
        private static final int RECORDS = 4000;
        private static final int SHARDS = 100;

        private final Random random = new Random(1);
        private final Path file;
        private final Path shards;
        private Usage peak = Usage.NONE;
        private long rounds;
        private long batches;

        private Soak(Path folder) throws IOException {
            file = Stamped.write(folder.resolve("file.mill"), 1, RECORDS);
            shards = folder.resolve("shards");
            for (int first = 1; first <= RECORDS; first += RECORDS / SHARDS) {
                Stamped.append(shards, first, RECORDS / SHARDS);
            }
        }

        public static void main(String[] arguments) throws IOException {
            Soak soak = new Soak(Path.of(arguments[0]));
            int periods = Integer.parseInt(arguments[2]);
            long periodNanos = Duration.ofSeconds(Long.parseLong(arguments[1])).toNanos() / periods;
            List<Double> heaps = new ArrayList<>();
            for (int period = 1; period <= periods; period++) {
                soak.peak = Usage.NONE;
                for (long start = System.nanoTime(); System.nanoTime() - start < periodNanos; ) {
                    soak.round();
                }
                heaps.add(Usage.liveHeapMiB());
                System.out.printf(
                        "period %d: %d datasets, %d batches, live heap %.1f MiB, peak %s%n",
                        period, soak.rounds, soak.batches, heaps.get(period - 1), soak.peak);
                assertThat(heaps.get(period - 1)).isLessThan(heaps.get(0) + 8);
                assertThat(soak.peak.directMiB()).isLessThan(1024);
                assertThat(soak.peak.mappings()).isLessThan(9000);
                assertThat(soak.peak.descriptors()).isLessThan(128);
                assertThat(soak.peak.threads()).isLessThan(32);
            }
        }

        private void round() throws IOException {
            try (Dataset data = open();
                    Loader loader = Stamped.loader(data)
                            .field("wide", Field.zeros(ElementType.FLOAT32, 1 << random.nextInt(14)))
                            .threads(1 + random.nextInt(4))
                            .seed(rounds)
                            .build()) {
                for (int epoch = 0; epoch < 3; epoch++) {
                    int steps = random.nextInt(4) == 0 ? Integer.MAX_VALUE : random.nextInt(10);
                    for (Batch batch : loader.epoch(epoch)) {
                        // A retained batch is never released here, which leaves it to the collector.
                        Stamped.check(random.nextInt(50) == 0 ? batch.retain() : batch, 1);
                        batches++;
                        if (batch.step() == steps) {
                            break;
                        }
                    }
                }
                if (random.nextInt(20) == 0) {
                    Stamped.write(file, 1, RECORDS);
                }
                peak = peak.max(Usage.now());
            }
            rounds++;
        }

        private Dataset open() throws IOException {
            Access access = Access.values()[random.nextInt(Access.values().length)];
            return switch (random.nextInt(8)) {
                case 0 ->
                    Format.imported(
                            file,
                            Stamped.SCHEMA,
                            ReadOptions.defaults().withAccess(access).withTemporaryFolder(file.getParent()),
                            writer -> Stamped.put(writer, 1, RECORDS));
                case 1, 2 -> Stamped.open(shards, access);
                default -> Stamped.open(file, access);
            };
        }
    }
}
