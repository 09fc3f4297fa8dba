package io.millrace.internal.view;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.order.Renumbering;
import io.millrace.internal.scan.Ranges;
import io.millrace.internal.scan.Tiles;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The records that are chosen by their values. Their ids in the parent are listed off the heap, where runs cost next to nothing. */
public final class Filter extends Subset {
    private static final int RUN_RECORDS = 1024;

    /** Null if a program chose the records. */
    private final @Nullable Choice choice;

    private final String name;
    private final AscendingList kept = new AscendingList();

    /** The records that match, counted from {@code first}. */
    private record Matches(long first, BitSet offsets) {}

    /** Tells whether to keep a record. */
    public interface Test {
        boolean keeps(long id) throws IOException;
    }

    private Filter(Source parent, @Nullable Choice choice) {
        super(parent);
        this.choice = choice;
        name = parent.name() + "[" + (choice == null ? "filtered" : choice) + "]";
    }

    /** Makes a pass, on all cores, over the chunks whose statistics leave the answer open. */
    public static Source of(Source parent, Choice choice) throws IOException {
        Filter filter = new Filter(parent, choice);
        Ranges.runInChunks(
                parent.name(), parent.chunks(), Ranges.RECORDS, () -> matching(parent, choice), filter::keep);
        filter.kept.finish();
        return filter;
    }

    /** Asks about each record once, in order, on this thread. */
    public static Source asking(Source parent, Test test) throws IOException {
        Filter filter = new Filter(parent, null);
        for (long id = 0; id < parent.size(); id++) {
            if (test.keeps(id)) {
                filter.kept.add(id);
            }
        }
        filter.kept.finish();
        return filter;
    }

    /** A program is not asked again, since it may remember what it has seen. */
    @Override
    Source over(Source earlier) throws IOException {
        if (choice != null) {
            return of(earlier, choice);
        }
        Renumbering now = Growth.ids(List.of(earlier), List.of(parent));
        Filter filter = new Filter(earlier, null);
        long oldFirst = 0;
        for (Renumbering.Run run : now.runs()) {
            for (long index = keptAmong(run.first()), end = keptAmong(run.first() + run.count());
                    index < end;
                    index++) {
                filter.kept.add(kept.get(index) - run.first() + oldFirst);
            }
            oldFirst += run.count();
        }
        filter.kept.finish();
        return filter;
    }

    @Override
    boolean choosesByValue() {
        return true;
    }

    /** Returns a hash of the parent's ids that are kept. It is a sum that telescopes, so chunks do not affect it. */
    long hashOfIds() {
        long sum = 0;
        for (long index = 0; index < size(); index += RUN_RECORDS) {
            long end = Math.min(size(), index + RUN_RECORDS);
            long run = kept.get(end - 1) - kept.get(index) == end - 1 - index ? end - index : 1;
            for (long at = index; at < end; at += run) {
                long id = kept.get(at);
                sum += Hash.of(0, id + run) - Hash.of(0, id);
            }
        }
        return sum;
    }

    @Override
    long parentId(long id) {
        return kept.get(id);
    }

    @Override
    void toParentIds(long[] ids, int from, int to) {
        kept.getAll(ids, from, to);
    }

    @Override
    long keptAmong(long parentRecords) {
        return kept.search(0, size(), parentRecords);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long size() {
        return kept.size();
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf("filter")
                .add(choice == null ? hashOfIds() : choice.fingerprint())
                .value();
    }

    private static Ranges.ChunkWork<Matches> matching(Source parent, Choice choice) {
        Map<Integer, Tiles> tiles = new HashMap<>();
        IntFunction<Tiles> columns = column -> tiles.computeIfAbsent(
                column, key -> key < 0 ? Tiles.ofSizes(parent, Criterion.lengthsOf(key)) : new Tiles(parent, key));
        return (chunk, from, to) ->
                new Matches(from, choice.within(parent, chunk).match(columns, from, (int) (to - from)));
    }

    private void keep(Matches matches) throws IOException {
        BitSet offsets = matches.offsets();
        if (offsets.nextClearBit(0) == offsets.length()) {
            kept.addRun(matches.first(), matches.first() + offsets.length());
            return;
        }
        long[] words = offsets.toLongArray();
        for (int word = 0; word < words.length; word++) {
            for (long bits = words[word]; bits != 0; bits &= bits - 1) {
                kept.add(matches.first() + (long) word * Long.SIZE + Long.numberOfTrailingZeros(bits));
            }
        }
    }
}
