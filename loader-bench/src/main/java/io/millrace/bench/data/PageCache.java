package io.millrace.bench.data;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Puts files in a known state. How a file came to be cached decides its page size, and so the speed of a gather. */
public final class PageCache {
    private static final long MAX_WARMED_BYTES = 4L << 30;
    private static final ByteBuffer BUFFER = ByteBuffer.allocateDirect(4 << 20);

    private PageCache() {}

    /** Drops a file, but for pages that someone has mapped. It needs GNU {@code dd}. */
    public static long drop(Path file) throws IOException {
        return Processes.run(List.of("dd", "if=" + file, "iflag=nocache", "count=0", "status=none"));
    }

    /** Reads a file, or a folder's files, afresh in large reads, so that every contender's are cached alike. */
    static void warm(Path path) throws IOException {
        try (Stream<Path> all = Files.walk(path)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                long size = Files.size(file);
                if (size > BUFFER.capacity() && size < MAX_WARMED_BYTES) {
                    reload(file);
                }
            }
        }
    }

    private static void reload(Path file) throws IOException {
        if (System.getProperty("os.name").equals("Linux")) {
            drop(file);
        }
        try (FileChannel channel = FileChannel.open(file)) {
            while (channel.position() < channel.size()) {
                channel.read(BUFFER.clear());
            }
        }
    }
}
