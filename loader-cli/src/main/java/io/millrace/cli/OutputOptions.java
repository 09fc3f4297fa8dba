package io.millrace.cli;

import io.millrace.WriteOptions;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options of every command that writes one file. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class OutputOptions {
    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT",
            description = "What to write.")
    Path output;

    @Option(names = "--force", description = "Replaces OUT if it exists.")
    boolean force;

    /** Refuses, before any long work, a file that could not be written afterwards. */
    static void check(Path file, boolean replace) throws IOException {
        Path folder = folderOf(file);
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder; name a file to write");
        }
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException(file + " is a device or a pipe; name a file to write");
        }
        if (!replace && Files.exists(file)) {
            throw new FileAlreadyExistsException(file.toString());
        }
        if (!Files.isDirectory(folder)) {
            throw new NoSuchFileException(file.toString(), null, "its folder does not exist");
        }
        if (!Files.isWritable(folder)) {
            throw new AccessDeniedException(file.toString());
        }
    }

    static Path folderOf(Path file) {
        return file.toAbsolutePath().resolveSibling(".");
    }

    /** Checks the output, and returns the options to write it with. */
    WriteOptions checked(Terminal terminal) throws IOException {
        check(output, force);
        return options(terminal);
    }

    WriteOptions options(Terminal terminal) {
        return WriteOptions.defaults().withReplace(force).withProgress(terminal.progress());
    }
}
