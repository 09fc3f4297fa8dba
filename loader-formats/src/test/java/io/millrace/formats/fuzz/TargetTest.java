package io.millrace.formats.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.millrace.Dataset;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Short, seeded runs of the fuzz targets, without Jazzer. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TargetTest {
    private static final int MUTANTS = 20;

    @ParameterizedTest
    @EnumSource
    void readsOrRefusesSeedsFindingsAndMutants(Target target, @TempDir Path folder) throws IOException {
        Sandbox box = new Sandbox(folder);
        List<byte[]> seeds = target.prepare(box);
        assertThat(seeds.stream().filter(seed -> isRead(target, box, seed)).count())
                .as("seeds that are read")
                .isPositive();

        Random random = new Random(1);
        for (int turn = 0; turn < MUTANTS; turn++) {
            byte[] mutant = mutate(seeds.get(turn % seeds.size()), random);
            assertThatCode(() -> isRead(target, box, mutant))
                    .as("mutant %d", turn)
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void repairedChecksumsLetAChangedValueThrough(@TempDir Path folder) throws IOException {
        Sandbox box = new Sandbox(folder);
        byte[] file = Seeds.mill(box).get(0);
        file[new String(file, StandardCharsets.ISO_8859_1).indexOf("e 3")] = 'E';
        try (Dataset data = Dataset.open(box.write("changed.mill", Checksums.mill(file)))) {
            assertThat(data.record(3).value("name").getText(0)).isEqualTo("größE 3");
        }
        for (byte[] manifest : Seeds.manifest(box)) {
            assertThat(Checksums.manifest(manifest)).isEqualTo(manifest);
        }
    }

    private static boolean isRead(Target target, Sandbox box, byte[] input) {
        try {
            target.use(box, input);
            return true;
        } catch (IOException | UncheckedIOException refused) {
            return false;
        }
    }

    /** Changes a few bytes, to any value or to one from elsewhere in the seed, and now and then cuts it short. */
    private static byte[] mutate(byte[] seed, Random random) {
        byte[] mutant = seed.clone();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            mutant[random.nextInt(seed.length)] =
                    random.nextBoolean() ? (byte) random.nextInt() : seed[random.nextInt(seed.length)];
        }
        return random.nextInt(8) == 0 ? Arrays.copyOf(mutant, random.nextInt(seed.length)) : mutant;
    }
}
