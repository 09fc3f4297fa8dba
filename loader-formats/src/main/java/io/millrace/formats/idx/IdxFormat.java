package io.millrace.formats.idx;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Registered, but not yet readable. */
public final class IdxFormat implements Format {
    @Override
    public String name() {
        return "IDX";
    }

    @Override
    public Match match(Path path, ByteBuffer head) {
        return Match.NO;
    }

    @Override
    public Dataset open(Path path, ReadOptions options) {
        throw new UnsupportedOperationException(name());
    }
}
