package io.millrace.internal.view;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.order.Renumbering;
import io.millrace.source.Source;
import java.io.IOException;

/** One side of a fold. Each run of as many records as there are folds gives one record to each fold, by a seeded turn. */
public final class Fold extends Subset {
    private final int fold;
    private final int folds;
    private final long seed;
    private final boolean validation;
    private final long size;

    public Fold(Source parent, int fold, int folds, long seed, boolean validation) {
        super(parent);
        check(fold, folds);
        this.fold = fold;
        this.folds = folds;
        this.seed = seed;
        this.validation = validation;
        size = keptAmong(parent.size());
    }

    public static void check(int fold, int folds) {
        if (folds < 2 || fold < 0 || fold >= folds) {
            throw new IllegalArgumentException(
                    "there must be at least 2 folds, which are numbered from 0, so there is no fold " + fold + " of "
                            + folds);
        }
    }

    @Override
    Source over(Source earlier) {
        return new Fold(earlier, fold, folds, seed, validation);
    }

    @Override
    boolean choosesAlike(Subset earlier, long oldFirst, Renumbering.Run now) {
        return oldFirst == now.first();
    }

    @Override
    long parentId(long id) {
        if (validation) {
            return id * folds + heldOut(id);
        }
        long run = id / (folds - 1);
        long place = id - run * (folds - 1);
        return run * folds + place + ((heldOut(run) - 1 - place) >>> (Long.SIZE - 1)); // It steps over that one.
    }

    @Override
    void toParentIds(long[] ids, int from, int to) {
        for (int i = from; i < to; i++) {
            ids[i] = parentId(ids[i]);
        }
    }

    @Override
    long keptAmong(long parentRecords) {
        long run = parentRecords / folds;
        long held = run + (heldOut(run) < parentRecords % folds ? 1 : 0);
        return validation ? held : parentRecords - held;
    }

    @Override
    public String name() {
        return parent.name() + (validation ? "[fold " : "[all but fold ") + fold + " of " + folds + "]";
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf(validation ? "fold" : "other folds")
                .add(fold)
                .add(folds)
                .add(seed)
                .value();
    }

    /** Returns the place within a run of the record that this fold has. */
    private long heldOut(long run) {
        long turned = (((Hash.of(seed, run) >>> Integer.SIZE) * folds) >>> Integer.SIZE) + fold;
        return turned < folds ? turned : turned - folds;
    }
}
