package io.millrace.internal.assembly;

import io.millrace.internal.plan.Step;
import io.millrace.internal.scan.Lengths;
import io.millrace.schema.Column;
import io.millrace.source.Composites;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Locates the columns that some fields read. Columns stored side by side are located once, together. */
final class Inputs {
    private static final int MAX_GAP_BYTES = 128;
    private static final int FAMILIES_TRIED = 16;
    // Past this much of a value, the processor's own prefetcher has taken over.
    private static final int TOUCHED_BYTES = 8192;
    private static final int STREAM_START_BYTES = 512;
    private static final int CHECKED_BYTES = 512;

    private final Source source;
    private final int maxLength;
    private final Map<String, Input> inputs = new HashMap<>();
    private final Map<String, Input> imageFiles = new HashMap<>();
    private final List<Group> groups = new ArrayList<>();

    /** @param touched whether the start of its values is read, as it need not be for excerpts
     * @param excerpts what locates its values, if nothing but excerpts is read of them */
    private record Group(
            int column,
            Spans spans,
            boolean composite,
            boolean touched,
            @Nullable ExcerptLocator excerpts) {
        Group(int column, Spans spans) {
            this(column, spans, false, true, null);
        }
    }

    /** A fixed column, and its distance from the first of its family. */
    private record Member(int column, int distance) {}

    Inputs(Source source, List<FieldSpec> fields, int maxLength) {
        this.source = source;
        this.maxLength = maxLength;
        Map<String, Set<Excerpt>> excerpts = new HashMap<>();
        Map<Integer, Boolean> needsBytes = new LinkedHashMap<>();
        Set<String> readFromStart = new HashSet<>();
        for (FieldSpec field : fields) {
            for (Part part : field.parts()) {
                if (part.content() instanceof Content.Values values
                        && source.schema().column(values.column()).isEncoded()) {
                    imageFiles.computeIfAbsent(values.column(), this::addFiles);
                } else if (part.content() instanceof Content.OfColumn content) {
                    boolean sizesOnly = content instanceof Content.Lengths || content instanceof Content.Marks;
                    needsBytes.merge(source.schema().indexOf(content.column()), !sizesOnly, Boolean::logicalOr);
                    if (!sizesOnly && part.steps().excerpt == null) {
                        readFromStart.add(content.column());
                    } else if (!sizesOnly) {
                        excerpts.computeIfAbsent(content.column(), name -> new HashSet<>())
                                .add(part.steps().excerpt);
                    }
                    if (content instanceof Content.NextTokens labels && labels.lossMask() != null) {
                        needsBytes.put(source.schema().indexOf(labels.lossMask()), true);
                        readFromStart.add(labels.lossMask());
                    }
                }
            }
        }
        List<List<Member>> families = new ArrayList<>();
        needsBytes.forEach((index, bytes) -> {
            Column column = source.schema().column(index);
            boolean touched = readFromStart.contains(column.name());
            if (column.isFixed() && touched) {
                join(families, index);
            } else {
                Spans spans = bytes ? Spans.of(column) : Spans.sizesOf(column);
                boolean composite =
                        bytes && (column.isSparse() || !column.type().isNumeric());
                Set<Excerpt> taken = touched || composite ? null : excerpts.get(column.name());
                groups.add(new Group(
                        index,
                        spans,
                        composite,
                        touched,
                        taken == null ? null : new ExcerptLocator(column, taken, maxLength)));
                inputs.put(column.name(), new Input(column, spans, 0));
            }
        });
        families.forEach(this::addGroups);
    }

    /** Returns what a part is made from. For the values of an encoded column, that is their files. */
    Input of(Part part) {
        String column = ((Content.OfColumn) part.content()).column();
        boolean files = part.content() instanceof Content.Values && imageFiles.containsKey(column);
        return Objects.requireNonNull((files ? imageFiles : inputs).get(column));
    }

    Input of(String column) {
        return Objects.requireNonNull(inputs.get(column));
    }

    /** Locates some of a step's entries, given the {@link Excerpt#draw} of each if there are excerpts. */
    void locate(Step step, long[] draws, int from, int to) throws IOException {
        for (int i = 0; i < groups.size(); i++) {
            Group group = groups.get(i);
            if (group.excerpts() == null) {
                locate(group, step, from, to, true);
            } else {
                group.excerpts().locate(source, group.column(), group.spans(), step, draws, from, to);
            }
        }
    }

    /** Learns what it takes to shape a step's tensors. How much of a sparse value is kept, only its bytes tell. */
    void locateSizes(Step step) throws IOException {
        for (int i = 0; i < groups.size(); i++) {
            Group group = groups.get(i);
            Column column = group.spans().column();
            if (!column.isFixed()) {
                locate(group, step, 0, step.count(), maxLength < Integer.MAX_VALUE && column.isSparse());
            }
        }
    }

    /** Returns a guess at how many bytes of each of some entries {@link #touch} would read. */
    long touchedBytes(int from, int to) {
        long bytes = 0;
        for (int i = 0; i < groups.size() && from < to; i++) {
            Spans spans = groups.get(i).spans();
            if (spans.wantsBytes() && groups.get(i).touched()) {
                bytes += Math.min(touchLimit(spans), (spans.byteLength(from) + spans.byteLength(to - 1)) >>> 1);
            }
        }
        return bytes;
    }

    /** Follows the last read of a step's values; see {@link Spans#confirm}. */
    void confirm() throws IOException {
        for (int i = 0; i < groups.size(); i++) {
            groups.get(i).spans().confirm();
        }
    }

    /** Pulls some entries into the cache. */
    void touch(int from, int to) {
        for (int i = 0; i < groups.size(); i++) {
            Spans spans = groups.get(i).spans();
            if (spans.wantsBytes() && groups.get(i).touched()) {
                spans.touch(from, to, touchLimit(spans));
            }
        }
    }

    private int touchLimit(Spans spans) {
        Column column = spans.column();
        if (Lengths.isSequence(column) && column.rank() == 1 && column.type().isNumeric()) {
            return (int)
                    Math.min(TOUCHED_BYTES, (long) maxLength * column.type().bytes());
        }
        return spans.column().isEncoded()
                ? STREAM_START_BYTES
                : spans.column().isFixed() && spans.byteLength(0) > 2 * TOUCHED_BYTES
                        ? STREAM_START_BYTES
                        : TOUCHED_BYTES;
    }

    private void locate(Group group, Step step, int from, int to, boolean withBytes) throws IOException {
        Spans spans = group.spans();
        spans.loadSlice(source, group.column(), step.ids(), from, to, withBytes);
        if (group.composite() && withBytes) {
            spans.touch(from, to, CHECKED_BYTES);
            for (int entry = from; entry < to; entry++) {
                Composites.check(spans, entry, source.name(), step.ids()[entry]);
            }
        }
    }

    private Input addFiles(String name) {
        Spans files = Spans.ofFiles(source.schema().column(name));
        groups.add(new Group(source.schema().indexOf(name), files));
        return new Input(files.column(), files, 0);
    }

    private void join(List<List<Member>> families, int column) {
        for (List<Member> family : families.subList(Math.max(0, families.size() - FAMILIES_TRIED), families.size())) {
            OptionalInt distance = source.distance(family.get(0).column(), column);
            if (distance.isPresent()) {
                family.add(new Member(column, distance.getAsInt()));
                return;
            }
        }
        families.add(new ArrayList<>(List.of(new Member(column, 0))));
    }

    /** Makes a group of each stretch of a family that has no large gap. */
    private void addGroups(List<Member> family) {
        family.sort(Comparator.comparingInt(Member::distance));
        for (int first = 0; first < family.size(); ) {
            int start = family.get(first).distance();
            int end = start;
            int next = first;
            for (; next < family.size() && family.get(next).distance() - end <= MAX_GAP_BYTES; next++) {
                Column column = source.schema().column(family.get(next).column());
                end = Math.max(
                        end,
                        family.get(next).distance()
                                + column.fixedElements() * column.type().bytes());
            }
            int leader = family.get(first).column();
            Spans spans = Spans.reaching(source.schema().column(leader), end - start);
            groups.add(new Group(leader, spans));
            for (Member member : family.subList(first, next)) {
                Column column = source.schema().column(member.column());
                inputs.put(column.name(), new Input(column, spans, member.distance() - start));
            }
            first = next;
        }
    }
}
