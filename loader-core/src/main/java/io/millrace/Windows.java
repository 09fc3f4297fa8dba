package io.millrace;

import io.millrace.internal.view.RecordWindows;
import io.millrace.internal.view.Windowed;
import io.millrace.source.Source;
import java.io.IOException;

/**
 * Says how {@link Dataset#windows} cuts a column's stream of samples into records of one length. Immutable.
 *
 * <pre>{@code
 * Dataset rows = corpus.windows(Windows.of("tokens", 1024).withTargets("next", 1));
 * }</pre>
 *
 * If the column's first axis varies, the stream is its values along that axis, record after record. Otherwise each
 * record is one sample, as in a time series. Samples at the end that fill no window are left out.
 */
public final class Windows {
    private final Windowed.Cut cut;
    private final Reach reach;

    /** Which samples a window may join. */
    private enum Reach {
        ONE_RECORD,
        NEIGHBOURS,
        ACROSS_GAPS
    }

    private Windows(Windowed.Cut cut, Reach reach) {
        this.cut = cut;
        this.reach = reach;
    }

    /** Returns windows of {@code length} samples that follow one another without overlap. */
    public static Windows of(String column, int length) {
        return new Windows(new Windowed.Cut(column, length, length, false, null, 0), Reach.NEIGHBOURS);
    }

    /** Sets the samples from one window's start to the next one's. */
    public Windows withStride(int samples) {
        return new Windows(
                new Windowed.Cut(cut.column(), cut.length(), samples, cut.alongFirstAxis(), cut.targets(), cut.shift()),
                reach);
    }

    /** Adds a second column that holds each window {@code shift} samples later: 1 for the next token. */
    public Windows withTargets(String name, int shift) {
        return new Windows(
                new Windowed.Cut(cut.column(), cut.length(), cut.stride(), cut.alongFirstAxis(), name, shift), reach);
    }

    /** Takes samples along the column's first axis even though it is fixed, as for rows of equally many tokens. */
    public Windows alongFirstAxis() {
        return new Windows(
                new Windowed.Cut(cut.column(), cut.length(), cut.stride(), true, cut.targets(), cut.shift()), reach);
    }

    /**
     * Takes records as consecutive samples even where a view has left others out between them, as when a filter picks
     * one sensor's readings from a table of many.
     */
    public Windows acrossGaps() {
        return new Windows(cut, Reach.ACROSS_GAPS);
    }

    /**
     * Cuts each record by itself, along the column's first axis, as for clips of recordings. Every window keeps its
     * record's other columns, and a record that is too short for one gives none.
     */
    public Windows withinRecords() {
        return new Windows(cut, Reach.ONE_RECORD);
    }

    Source over(Source source) throws IOException {
        return reach == Reach.ONE_RECORD
                ? new RecordWindows(source, cut)
                : Windowed.of(source, cut, reach == Reach.ACROSS_GAPS);
    }
}
