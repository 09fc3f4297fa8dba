package io.millrace.formats.fuzz;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.Recovery;
import io.millrace.WriteOptions;
import io.millrace.source.Access;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder in which a target works, and the steps that targets are made of. */
record Sandbox(Path folder) {
    private static final int HEAD_BYTES = 4096;

    interface Step {
        void run() throws IOException;
    }

    /** Runs a step that may refuse its data. */
    static void attempt(Step step) {
        try {
            step.run();
        } catch (IOException | UncheckedIOException refused) {
            // The documented answer to bad data, unless it only explains that the heap ran out.
            if (refused.getCause() instanceof OutOfMemoryError error) {
                throw error;
            }
        }
    }

    /** Runs a step that takes the input as an argument, and so may refuse that too. */
    static void attemptWithArgument(Step step) {
        try {
            attempt(step);
        } catch (IllegalArgumentException refused) {
            // The documented answer to bad usage. Subclasses come from the JDK, with messages that explain nothing.
            if (refused.getClass() != IllegalArgumentException.class) {
                throw refused;
            }
        }
    }

    Path write(String name, byte[] bytes) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.write(vacant(name), bytes);
        } catch (IOException e) {
            throw new AssertionError("cannot write the input", e);
        }
    }

    /** Returns a path with no file at it. Earlier mappings keep their bytes. */
    Path vacant(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
        return folder.resolve(name);
    }

    /** Returns options with a kind of access that follows from the input, so that a finding repeats. */
    ReadOptions options(byte[] input) {
        Access[] kinds = Access.values();
        int last = input.length == 0 ? 0 : Byte.toUnsignedInt(input[input.length / 2]);
        return ReadOptions.defaults()
                .withTemporaryFolder(folder)
                .withAccess(kinds[(input.length + last) % kinds.length]);
    }

    /** Returns options that skip the bad records of half of all inputs. */
    ReadOptions skipping(byte[] input) {
        return input.length % 2 == 0 ? options(input) : options(input).withSkipBad(fault -> {});
    }

    /** Saves the input under a name, and reads it if the format takes it for its own. */
    void read(Format format, String name, byte[] input) throws IOException {
        read(format, name, input, options(input));
    }

    void read(Format format, String name, byte[] input, ReadOptions options) throws IOException {
        Path file = write(name, input);
        ByteBuffer head = ByteBuffer.wrap(input, 0, Math.min(input.length, HEAD_BYTES));
        if (format.match(file, head.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN)) != Format.Match.NO) {
            Reading.all(format.open(file, options));
        }
    }

    /** Reads a path, and recovers it whether or not that worked. */
    void readAndRecover(Path path, byte[] input) throws IOException {
        attempt(() -> Reading.all(Dataset.open(path, options(input))));
        recover(path, "recovered.mill", input);
    }

    /** What recovery writes must open, and hold as many records as it says. */
    void recover(Path path, String outputName, byte[] input) throws IOException {
        Path output = vacant(outputName);
        Recovery recovery = Recovery.run(path, output, options(input), WriteOptions.defaults());
        if (outputName.endsWith(".mill")) {
            try (Dataset data = Dataset.open(output)) {
                if (data.size() != recovery.records() || !data.verify().isEmpty()) {
                    throw new AssertionError(recovery + " wrote " + data + " with the damage " + data.verify());
                }
            } catch (IOException e) {
                throw new AssertionError("cannot read what was recovered", e);
            }
        } else {
            Reading.all(Dataset.open(output));
        }
    }
}
