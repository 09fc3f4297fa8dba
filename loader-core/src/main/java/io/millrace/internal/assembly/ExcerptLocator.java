package io.millrace.internal.assembly;

import io.millrace.internal.plan.Step;
import io.millrace.internal.scan.Lengths;
import io.millrace.schema.Column;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Collection;

/** Locates a column of dense numbers of which only excerpts are taken, so that nothing else of it is read. */
final class ExcerptLocator {
    private final Excerpt[] excerpts;
    private final int maxLength;
    private int[] firstBytes = {};
    private int[] byteCounts = {};

    /** Takes the length at which the loader truncates sequences. */
    ExcerptLocator(Column column, Collection<Excerpt> excerpts, int maxLength) {
        this.excerpts = excerpts.toArray(Excerpt[]::new);
        this.maxLength = Lengths.isSequence(column) ? maxLength : Integer.MAX_VALUE;
    }

    /** Loads, of some entries, the bytes from the start of their first excerpt to the end of their last. */
    void locate(Source source, int column, Spans spans, Step step, long[] draws, int from, int to) throws IOException {
        if (firstBytes.length < to) {
            firstBytes = new int[step.ids().length];
            byteCounts = new int[firstBytes.length];
        }
        spans.loadSlice(source, column, step.ids(), from, to, false);
        for (int entry = from; entry < to; entry++) {
            int samples = spans.axis(entry, 0);
            int kept = Math.min(samples, maxLength);
            int first = kept;
            int end = 0;
            for (Excerpt excerpt : excerpts) {
                int start = excerpt.start(kept, draws[entry]);
                first = Math.min(first, start);
                end = Math.max(end, start + Math.min(kept, excerpt.length()));
            }
            int sampleBytes = spans.byteLength(entry) / Math.max(samples, 1);
            firstBytes[entry] = first * sampleBytes;
            byteCounts[entry] = (end - first) * sampleBytes;
        }
        spans.loadParts(source, column, step.ids(), firstBytes, byteCounts, from, to);
    }
}
