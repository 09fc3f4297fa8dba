package io.millrace.formats.arrays;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.formats.Contents;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Damages a small file in every place, and checks that reading gives values or a DataException with its name. */
public final class Mutations {
    private final Path file;
    private final Path opened;
    private final byte[] intact;
    private final Object values;

    /** Takes a file, which it overwrites, and the path that opens it. */
    public Mutations(Path file, Path opened) throws IOException {
        this.file = file;
        this.opened = opened;
        intact = Files.readAllBytes(file);
        values = read(intact).orElseThrow();
    }

    public Mutations(Path file) throws IOException {
        this(file, file);
    }

    /** Flips each byte with each mask, and returns how often the values then differed without an error. */
    public int flipEachByte(int... masks) throws IOException {
        int unnoticed = 0;
        for (int at = 0; at < intact.length; at++) {
            for (int mask : masks) {
                byte[] damaged = intact.clone();
                damaged[at] ^= (byte) mask;
                unnoticed += read(damaged).filter(read -> !read.equals(values)).isPresent() ? 1 : 0;
            }
        }
        return unnoticed;
    }

    /** Checks that a cut never changes a value without an error. */
    public void cutAtEachLength() throws IOException {
        for (int length = 0; length < intact.length; length++) {
            assertThat(read(Arrays.copyOf(intact, length)).orElse(values))
                    .as("cut to %d bytes", length)
                    .isEqualTo(values);
        }
    }

    private Optional<Object> read(byte[] content) throws IOException {
        Files.deleteIfExists(file); // Earlier mappings keep the old bytes.
        Files.write(file, content);
        try (Dataset data = Dataset.open(opened)) {
            data.source().meanRecordBytes();
            data.source().readAhead(0, data.size());
            return Optional.of(Contents.records(data));
        } catch (DataException | UncheckedIOException e) {
            assertThat(e instanceof UncheckedIOException ? e.getCause() : e)
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining(file.getParent().toString());
            return Optional.empty();
        }
    }
}
