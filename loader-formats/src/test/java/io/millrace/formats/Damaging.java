package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Shuffle;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Damages a small file in every place, and lets only a {@link DataException} that names it pass for an error. */
public final class Damaging {
    private final Path file;
    private final byte[] intact;
    private final Comparison comparison;
    private final int stride;

    /** Something done while the file is damaged. */
    public interface Use {
        void run() throws IOException;
    }

    /**
     * What came of the damaged versions. Those not counted gave the right values.
     *
     * @param refused how many gave an error
     * @param unnoticed how many gave other values
     */
    public record Tally(int refused, int unnoticed) {}

    private interface Comparison {
        boolean differs() throws IOException;
    }

    private Damaging(Path file, Comparison comparison, int stride) throws IOException {
        this.file = file;
        this.comparison = comparison;
        this.stride = stride;
        intact = Files.readAllBytes(file);
    }

    /** Reads each damaged version in every way that follows its sizes and positions. */
    public static Damaging reading(Path file) throws IOException {
        return reading(file, file);
    }

    /** Like {@link #reading(Path)}, for a file that is opened through another path. */
    public static Damaging reading(Path file, Path opened) throws IOException {
        Object values = readAll(opened);
        return new Damaging(file, () -> !readAll(opened).equals(values), 1);
    }

    public static Damaging using(Path file, Use use) throws IOException {
        return new Damaging(
                file,
                () -> {
                    use.run();
                    return false;
                },
                1);
    }

    /** Damages only one place in so many bytes. */
    public Damaging every(int bytes) throws IOException {
        return new Damaging(file, comparison, bytes);
    }

    /** Changes each byte in turn with each mask. */
    public Tally flipEachByte(int... masks) throws IOException {
        Tally tally = new Tally(0, 0);
        for (int at = 0; at < intact.length; at += stride) {
            for (int mask : masks) {
                byte[] flipped = intact.clone();
                flipped[at] ^= (byte) mask;
                tally = add(tally, flipped, "byte " + at + " xor " + mask);
            }
        }
        replace(intact);
        return tally;
    }

    public Tally cutAtEachLength() throws IOException {
        Tally tally = new Tally(0, 0);
        for (int length = intact.length - 1; length >= 0; length -= stride) {
            tally = add(tally, Arrays.copyOf(intact, length), "cut to " + length + " bytes");
        }
        replace(intact);
        return tally;
    }

    private Tally add(Tally tally, byte[] damaged, String damage) throws IOException {
        replace(damaged);
        try {
            return new Tally(tally.refused(), tally.unnoticed() + (comparison.differs() ? 1 : 0));
        } catch (DataException e) {
            // Without its extension, since the error may show in the other file of a pair.
            assertThat(e).as(damage).hasMessageContaining(file.toString().replaceFirst("\\.\\w+$", ""));
            return new Tally(tally.refused() + 1, tally.unnoticed());
        } catch (IOException | RuntimeException | AssertionError e) {
            throw new AssertionError(file.getFileName() + ", " + damage + ": " + e, e);
        }
    }

    private void replace(byte[] bytes) throws IOException {
        Files.delete(file); // Earlier mappings keep the old bytes.
        Files.write(file, bytes);
    }

    private static Object readAll(Path path) throws IOException {
        try (Dataset data = Dataset.open(path)) {
            data.source().meanRecordBytes();
            data.source().readAhead(0, data.size());
            for (Cursor cursor = data.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
                assertThat(cursor.length()).isNotNegative();
            }
            data.verify();
            return Contents.records(data);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
