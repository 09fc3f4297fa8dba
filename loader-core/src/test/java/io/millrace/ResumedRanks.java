package io.millrace;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Runs an epoch on all ranks. Every few steps, it resumes on another number of them and with another batch size. */
final class ResumedRanks {
    private ResumedRanks() {}

    /** Shows each step as its ranks' parts. */
    static void run(LoaderBuilder builder, Random random, Consumer<List<Batch>> check) throws IOException {
        for (boolean more = true; more; ) {
            List<Loader> ranks = new ArrayList<>();
            for (int rank = 0, world = 1 + random.nextInt(4); rank < world; rank++) {
                ranks.add(builder.rank(rank, world).build());
            }
            List<Iterator<Batch>> loops =
                    ranks.stream().map(loader -> loader.epoch(0).iterator()).toList();
            for (int steps = 1 + random.nextInt(12); steps > 0 && loops.get(0).hasNext(); steps--) {
                check.accept(loops.stream().map(Iterator::next).toList());
            }
            more = loops.get(0).hasNext();
            builder.resume(Checkpoint.parse(ranks.get(0).checkpoint().toString()))
                    .batchSize(1 + random.nextInt(9));
            ranks.forEach(Loader::close);
        }
    }
}
