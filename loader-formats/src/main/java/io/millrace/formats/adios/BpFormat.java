package io.millrace.formats.adios;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Registered, but not yet readable. */
public final class BpFormat implements Format {
    @Override
    public String name() {
        return "ADIOS BP";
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
