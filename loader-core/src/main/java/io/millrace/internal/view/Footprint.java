package io.millrace.internal.view;

import io.millrace.source.Source;
import java.io.IOException;

/** Estimates how much of its files has to be fetched to read a view. */
public final class Footprint {
    /** A record far from others costs the pages around it, and one near them costs its gap. */
    private static final int LONE_RECORD_BYTES = 64 << 10;

    /** Gives the bytes for each record of a file or folder. */
    public interface OfFile {
        double recordBytes(Source file) throws IOException;
    }

    private Footprint() {}

    /** Returns the bytes for each of a source's records. It asks about every file beneath. */
    public static double recordBytes(Source source, OfFile ofFile) throws IOException {
        if (!(source instanceof Derived derived)) {
            return ofFile.recordBytes(source);
        }
        if (source instanceof Subset subset && subset.size() > 0) {
            double bytes = recordBytes(subset.parent, ofFile);
            double spread =
                    (double) (subset.parentId(subset.size() - 1) + 1 - subset.parentId(0)) / (double) subset.size();
            return Math.min(bytes * spread, bytes + LONE_RECORD_BYTES);
        }
        double bytes = 0;
        for (Source parent : derived.parents()) {
            bytes += recordBytes(parent, ofFile) * (double) parent.size();
        }
        return bytes / (double) Math.max(source.size(), 1);
    }
}
