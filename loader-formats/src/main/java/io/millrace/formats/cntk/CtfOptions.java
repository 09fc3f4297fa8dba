package io.millrace.formats.cntk;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How a CTF file is read. Start from {@link #of}, which has CNTK's defaults.
 *
 * @param streams the streams to read; any other in the file is skipped
 * @param skipSequenceIds whether every line is a sequence, whatever its id
 * @param maxErrors how many faulty samples and lines are skipped before the import fails
 * @param chunkSizeInBytes how much text makes a chunk, for a shuffle window in chunks
 */
public record CtfOptions(List<CtfStream> streams, boolean skipSequenceIds, long maxErrors, long chunkSizeInBytes) {
    private static final long DEFAULT_CHUNK_BYTES = 32 << 20;

    public CtfOptions {
        streams = List.copyOf(streams);
        require(!streams.isEmpty(), "input must define at least one stream");
        require(maxErrors >= 0, "maxErrors cannot be negative");
        require(chunkSizeInBytes > 0, "chunkSizeInBytes must be at least 1");
        require(
                streams.stream().filter(CtfStream::definesLength).count() <= 1,
                "only one stream can have definesMBSize");
        Set<String> aliases = new HashSet<>();
        for (CtfStream stream : streams) {
            require(aliases.add(stream.alias()), "two streams have the alias \"" + stream.alias() + "\"");
        }
    }

    public static CtfOptions of(CtfStream... streams) {
        return new CtfOptions(List.of(streams), false, 0, DEFAULT_CHUNK_BYTES);
    }

    public CtfOptions withSkipSequenceIds(boolean skip) {
        return new CtfOptions(streams, skip, maxErrors, chunkSizeInBytes);
    }

    public CtfOptions withMaxErrors(long errors) {
        return new CtfOptions(streams, skipSequenceIds, errors, chunkSizeInBytes);
    }

    public CtfOptions withChunkSizeInBytes(long bytes) {
        return new CtfOptions(streams, skipSequenceIds, maxErrors, bytes);
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException(fault);
        }
    }
}
