package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.internal.scan.Lengths;
import io.millrace.schema.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Writes, for each token of a segment, the one that follows it there. The segment's last token gets the padding, as does
 * one whose follower is not trained. A separator is trained if the token before it is, and is the record's true end.
 */
final class NextTokenWriter extends PartWriter {
    private static final int IGNORED = -100;

    private final NumberWriter tokens;
    private final @Nullable LossMask mask;
    private final CellRuns followers = new CellRuns();
    private final int maxLength;
    private final long ignoredBits;
    private final long separatorBits;

    NextTokenWriter(NumberWriter tokens, @Nullable LossMask mask, @Nullable Separator separator, int maxLength) {
        super(tokens.context, new int[0], tokens.cellShape);
        this.tokens = tokens;
        this.mask = mask;
        this.maxLength = Lengths.isSequence(input.column()) ? maxLength : Integer.MAX_VALUE;
        ignoredBits = padBits();
        separatorBits = separator != null && separator.belongsIn(tokens) ? separator.bitsIn(this) : ignoredBits;
    }

    /** The value that PyTorch's losses ignore. */
    @Override
    double defaultPad() {
        return IGNORED;
    }

    @Override
    boolean writesSeparator() {
        return true;
    }

    /** Each run is a segment. */
    @Override
    void write(CellRuns runs, int from, int to, Destination out, Step step) throws DataException {
        followers.clear(0, 1);
        for (int run = from; run < to; run++) {
            int entry = runs.entry(run);
            int whole = checkedLength(entry, step);
            int first = runs.source(run) + 1;
            int end = runs.source(run) + runs.cells(run);
            int stored = Math.min(whole, maxLength);
            // The label for sample s goes to element base + s.
            int base = runs.target(run) - first;
            addFollowers(entry, first, Math.min(end, stored), base, out);
            if (end > stored && first <= stored) {
                boolean trained = whole == stored && (mask == null || mask.isTrained(entry, stored - 1));
                out.putBits(type, base + stored, trained ? separatorBits : ignoredBits);
            }
            out.putBits(type, base + end, ignoredBits);
        }
        followers.endEntry(0);
        tokens.write(followers, 0, followers.first(1), out, step);
    }

    private void addFollowers(int entry, int first, int end, int base, Destination out) {
        for (int at = first; at < end; ) {
            int trainedEnd = mask == null ? end : mask.endOfStretch(entry, at, end, true);
            followers.add(entry, at, trainedEnd - at, base + at, 0);
            at = mask == null ? end : mask.endOfStretch(entry, trainedEnd, end, false);
            out.fill(type, base + trainedEnd, at - trainedEnd, ignoredBits);
        }
    }

    private int checkedLength(int entry, Step step) throws DataException {
        int length = input.axis(entry, 0);
        if (mask != null && mask.input.axis(entry, 0) != length) {
            throw fault(
                    step,
                    entry,
                    mask.input.column(),
                    "has length " + mask.input.axis(entry, 0) + " but is the loss mask of " + length
                            + " tokens; it needs a value for each");
        }
        return length;
    }
}
