package io.millrace.internal.view;

import io.millrace.internal.order.Renumbering.Run;
import io.millrace.source.Source;
import java.io.IOException;

/** One side of a seeded split. A record stays on its side as long as it keeps its id. */
public final class SplitPart extends Subset {
    private static final double LEAST_FRACTION = 1e-12;

    private final double fraction;
    private final long seed;
    private final boolean validation;
    private final boolean smaller;
    private final Strata strata;
    private final long size;
    private final String name;

    /** The validation part has {@code fraction} of the records, and the training part the rest. */
    public SplitPart(Source parent, double fraction, long seed, boolean validation) {
        super(parent);
        check(fraction);
        this.fraction = fraction;
        this.seed = seed;
        this.validation = validation;
        smaller = validation == (fraction <= 0.5);
        strata = new Strata(Math.max(Math.min(fraction, 1 - fraction), LEAST_FRACTION), seed);
        size = keptAmong(parent.size());
        name = parent.name() + (validation ? "[validation]" : "[train]");
    }

    public static void check(double fraction) {
        if (!(fraction > 0 && fraction < 1)) {
            throw new IllegalArgumentException("the fraction for validation must lie between 0 and 1, not " + fraction);
        }
    }

    @Override
    Source over(Source earlier) {
        return new SplitPart(earlier, fraction, seed, validation);
    }

    @Override
    boolean choosesAlike(Subset earlier, long oldFirst, Run now) {
        return oldFirst == now.first();
    }

    @Override
    long parentId(long id) {
        return smaller ? strata.drawn(id) : strata.undrawn(id);
    }

    @Override
    void toParentIds(long[] ids, int from, int to) {
        if (smaller) {
            strata.toDrawn(ids, from, to);
        } else {
            strata.toUndrawn(ids, from, to);
        }
    }

    @Override
    long keptAmong(long parentRecords) {
        long drawn = strata.drawnBelow(parentRecords);
        return smaller ? drawn : parentRecords - drawn;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf(validation ? "validation" : "train")
                .add(Double.doubleToLongBits(fraction))
                .add(seed)
                .value();
    }
}
