package io.millrace.internal.view;

import io.millrace.internal.order.Renumbering;
import io.millrace.internal.scan.Scan;
import io.millrace.schema.Agreement;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Statistics;
import io.millrace.source.Fingerprint;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The records of sources with the same columns, one source after another. Concatenations within it are flattened on
 * first use, so adding parts one at a time costs the same as giving them all at once.
 */
public final class Concatenation extends Combination {
    private static final int PART = 0;

    private final List<Source> given;
    private final long size;
    private final BitSet markingMissing = new BitSet();
    private volatile @Nullable Flat flat;

    private static final class Flat {
        final List<Source> parts;
        // How they were nested, in postfix order: a PART, or the number of operands of a concatenation.
        final List<Integer> nesting;
        final Parts layout;

        Flat(List<Source> parts, List<Integer> nesting) {
            this.parts = parts;
            this.nesting = nesting;
            layout = new Parts(parts.stream().mapToLong(Source::size).toArray(), parts::get);
        }
    }

    private Concatenation(List<Source> parts) {
        super(parts, parts.get(0).schema());
        given = parts;
        for (int column = 0; column < schema().columns().size(); column++) {
            int index = column;
            markingMissing.set(column, parts.stream().anyMatch(part -> part.marksMissing(index)));
        }
        size = Parts.ranges(parts.stream().mapToLong(Source::size).toArray()).start(parts.size());
    }

    public static Source of(List<Source> given) throws DataException {
        List<Source> parts = Decoded.whereMixed(given);
        Source first = parts.get(0);
        List<String> names = names(first);
        List<Source> aligned = new ArrayList<>();
        for (Source part : parts) {
            List<String> theirs = names(part);
            boolean reordered = !theirs.equals(names) && Set.copyOf(theirs).equals(Set.copyOf(names));
            Source same = reordered ? Columns.reorder(part, names) : part;
            Optional<Agreement.Difference> difference = Agreement.difference(first.schema(), same.schema());
            if (difference.isPresent()) {
                throw difference.get().error(first.name() + " and " + part.name() + " cannot be concatenated or mixed");
            }
            while (same instanceof Owner owner) { // It shows its parent as it is, and would hide a concatenation.
                same = owner.parent;
            }
            aligned.add(same);
        }
        Concatenation all = new Concatenation(aligned);
        for (Source part : aligned) {
            all.checkReservedIsFree(part);
        }
        return all;
    }

    /** Refuses a part whose plain numbers would turn into missing values, since another part has some. */
    private void checkReservedIsFree(Source part) throws DataException {
        for (int index : markingMissing.stream().toArray()) {
            Column column = schema().column(index);
            if (column.type().isInteger() && !part.marksMissing(index)) {
                Optional<Agreement.Difference> difference = Agreement.refusalOfMissing(column, scanned(part, index));
                if (difference.isPresent() && hasMissing(index)) {
                    throw difference.get().error(part.name() + " cannot be concatenated with the others");
                }
                markingMissing.set(index, difference.isEmpty());
            }
        }
    }

    /** A filter may have left out all of a column's missing values. */
    private boolean hasMissing(int column) throws DataException {
        for (Source part : given) {
            if (part.marksMissing(column) && scanned(part, column).missing() > 0) {
                return true;
            }
        }
        return false;
    }

    private static Statistics scanned(Source part, int column) throws DataException {
        try {
            return Scan.statistics(part, column);
        } catch (IOException e) {
            throw new DataException(part.name() + " cannot be concatenated: " + e.getMessage(), e);
        }
    }

    @Override
    List<Source> parents() {
        return flat().parts;
    }

    @Override
    Source over(List<Source> earlier) {
        Concatenation same = new Concatenation(earlier);
        same.markingMissing.and(markingMissing);
        same.flat = new Flat(earlier, flat().nesting);
        return same;
    }

    @Override
    @Nullable
    Renumbering since(Source earlier) {
        return Growth.endToEnd(((Derived) earlier).parents(), parents());
    }

    @Override
    void trace(int column, long from, long to, Series series) {
        RangeIndex records = flat().layout.records();
        for (int part = records.find(from); records.start(part) < to; part++) {
            long start = records.start(part);
            trace(
                    parents().get(part),
                    column,
                    Math.max(from - start, 0),
                    Math.min(to - start, records.size(part)),
                    series);
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public long fingerprint() throws IOException {
        Iterator<Source> parts = parents().iterator();
        long[] stack = new long[parents().size()];
        int depth = 0;
        for (int operands : flat().nesting) {
            depth -= operands;
            Fingerprint hash = new Fingerprint().add("concatenation");
            Arrays.stream(stack, depth, depth + operands).forEach(hash::add);
            stack[depth++] = operands == PART ? parts.next().fingerprint() : hash.value();
        }
        return stack[0];
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        flat().layout.locate(this, column, spans, from, to);
    }

    @Override
    public long runEnd(int column, long id) throws IOException {
        return flat().layout.runEnd(column, id);
    }

    @Override
    public OptionalInt distance(int column, int other) {
        OptionalInt first = parents().get(0).distance(column, other);
        return parents().stream().allMatch(part -> part.distance(column, other).equals(first))
                ? first
                : OptionalInt.empty();
    }

    @Override
    public double meanRecordBytes() throws IOException {
        double bytes = 0;
        for (Source part : parents()) {
            bytes += Math.rint(part.meanRecordBytes() * (double) part.size());
        }
        return bytes / (double) Math.max(size(), 1);
    }

    @Override
    public RangeIndex chunks() throws IOException {
        return flat().layout.chunks();
    }

    @Override
    public Optional<Statistics> statistics(int column) throws IOException {
        Statistics all = Statistics.EMPTY;
        for (Source part : parents()) {
            Optional<Statistics> own = hasOurBreaks(part, column) ? part.statistics(column) : Optional.empty();
            if (own.isEmpty()) {
                return own;
            }
            all = all.merge(own.get());
        }
        return Optional.of(all);
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        return hasOurBreaks(parents().get(flat().layout.partOf(chunk)), column)
                ? flat().layout.statistics(column, chunk)
                : Optional.empty();
    }

    @Override
    public boolean marksMissing(int column) {
        return column != NOMINAL_LENGTH && markingMissing.get(column);
    }

    @Override
    public void origins(int column, ObjIntConsumer<Source> origins) {
        parents().forEach(part -> part.origins(column, origins));
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        flat().layout.readAhead(from, to);
    }

    private Flat flat() {
        Flat known = flat;
        if (known == null) {
            known = flatten();
            flat = known;
        }
        return known;
    }

    /** A concatenation that comes again stays one part, or doubling a dataset over and over would fill the heap. */
    private Flat flatten() {
        List<Source> parts = new ArrayList<>();
        List<Integer> nesting = new ArrayList<>();
        Set<Source> opened = new HashSet<>();
        Deque<Source> pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
            Source last = pending.removeLast();
            if (last instanceof Concatenation nested && opened.add(nested)) {
                nesting.add(nested.given.size());
                pending.addAll(nested.given);
            } else {
                nesting.add(PART);
                parts.add(last);
            }
        }
        Collections.reverse(parts);
        Collections.reverse(nesting);
        return new Flat(parts, nesting);
    }

    private static List<String> names(Source source) {
        return source.schema().columns().stream().map(Column::name).toList();
    }

    private boolean hasOurBreaks(Source part, int column) {
        return part.schema()
                .column(column)
                .histogramBreaks()
                .equals(schema().column(column).histogramBreaks());
    }
}
