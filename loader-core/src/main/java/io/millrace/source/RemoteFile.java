package io.millrace.source;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Optional;

/**
 * A file or folder on another machine. Implement it to read a store of your own through the cache. Many threads call it
 * at once.
 */
public interface RemoteFile {
    /** Opens URLs. List it in {@code META-INF/services/io.millrace.source.RemoteFile$Provider}. */
    interface Provider {
        /** Returns what a URL names, without asking for it yet; or nothing, if the scheme is not this provider's. */
        Optional<RemoteFile> find(URI url, Map<String, String> settings) throws IOException;
    }

    /** Returns what messages and the cache call it. This must hold no secret. */
    String name();

    /** Returns a file of this folder. The name is a plain one, with no slash. */
    RemoteFile resolve(String name);

    /**
     * Reads from a position on, until {@code target} is full or the file ends. It retries what is worth retrying.
     *
     * @return the size of the whole file
     * @throws NoSuchFileException if there is no such file
     * @throws AccessDeniedException if the store refuses, as some do for a file that they lack
     */
    long read(long position, ByteBuffer target) throws IOException;
}
