package io.millrace.formats.internal.unindexed;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Shuffle;
import io.millrace.formats.Contents;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Damages a small file in every place, and lets only a {@link DataException} pass for an error. */
public final class Damaging {
    private static final int[] MASKS = {0x01, 0x80, 0xff};

    /** Something done to a damaged file. */
    public interface Use {
        void of(Path file) throws IOException;
    }

    private Damaging() {}

    /** Opens a file and reads all of it, in every way that follows its sizes and positions. */
    public static void readAll(Path file) throws IOException {
        try (Dataset data = Dataset.open(file)) {
            data.source().readAhead(0, data.size());
            Contents.records(data);
            for (Cursor cursor = data.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
                assertThat(cursor.length()).isNotNegative();
            }
            data.verify();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Changes each byte in turn, and returns how many of the changes were refused. */
    public static int flipEachByte(Path file, Use use) throws IOException {
        byte[] intact = Files.readAllBytes(file);
        int refused = 0;
        for (int at = 0; at < intact.length; at++) {
            for (int mask : MASKS) {
                byte[] flipped = intact.clone();
                flipped[at] = (byte) (flipped[at] ^ mask);
                refused += isRefused(file, flipped, use, "byte " + at + " xor " + mask) ? 1 : 0;
            }
        }
        return refused;
    }

    /** Cuts the file at each length, and returns how many of the cuts were refused. */
    public static int cutAtEachLength(Path file, Use use) throws IOException {
        byte[] intact = Files.readAllBytes(file);
        int refused = 0;
        for (int length = 0; length < intact.length; length++) {
            refused += isRefused(file, Arrays.copyOf(intact, length), use, "cut at " + length) ? 1 : 0;
        }
        return refused;
    }

    private static boolean isRefused(Path file, byte[] bytes, Use use, String damage) throws IOException {
        Path copy = Files.write(file.resolveSibling("damaged-" + file.getFileName()), bytes);
        try {
            use.of(copy);
            return false;
        } catch (DataException e) {
            assertThat(e).as(damage).hasMessageContaining(copy.toString());
            return true;
        } catch (IOException | RuntimeException e) {
            throw new AssertionError(damage, e);
        } finally {
            Files.delete(copy);
        }
    }
}
