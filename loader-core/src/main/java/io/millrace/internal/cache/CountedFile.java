package io.millrace.internal.cache;

import io.millrace.source.RemoteFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A remote file or folder whose requests count as a dataset's traffic. */
public record CountedFile(RemoteFile file, Fetcher fetcher) implements RemoteFile {
    @Override
    public String name() {
        return file.name();
    }

    @Override
    public RemoteFile resolve(String name) {
        return new CountedFile(file.resolve(name), fetcher);
    }

    @Override
    public long read(long position, ByteBuffer target) throws IOException {
        fetcher.beforeWaiting();
        int before = target.position();
        try {
            return file.read(position, target);
        } finally {
            fetcher.traffic().requests.increment();
            fetcher.traffic().fetchedBytes.add(target.position() - before);
        }
    }
}
