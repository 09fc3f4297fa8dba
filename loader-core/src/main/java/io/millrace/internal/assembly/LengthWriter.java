package io.millrace.internal.assembly;

import io.millrace.internal.plan.Batching;
import io.millrace.internal.plan.Step;

/** Writes how many of a sequence's samples the batch holds. */
final class LengthWriter extends IndexWriter {
    private final Batching batching;
    private final int maxLength;

    LengthWriter(Context context, Batching batching) {
        super(context, new int[0]);
        this.batching = batching;
        Excerpt excerpt = context.steps().excerpt;
        maxLength = excerpt == null ? batching.maxLength() : Math.min(batching.maxLength(), excerpt.length());
    }

    @Override
    int index(int entry, int cell, Step step) {
        return batching.isPacked() ? step.pieceLength(entry) : Math.min(input.axis(entry, 0), maxLength);
    }
}
