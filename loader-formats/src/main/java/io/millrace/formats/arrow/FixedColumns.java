package io.millrace.formats.arrow;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.agrona.concurrent.UnsafeBuffer;

/** Copies fixed columns into a buffer each. Those that lie side by side are located together. For one thread. */
final class FixedColumns {
    private static final int TILE_BYTES = 128 << 10;
    private static final int MAX_TILE_RECORDS = 1 << 10;

    private final Source source;
    private final List<Group> groups = new ArrayList<>();

    /** Columns whose values all lie within the spans of the first. */
    private record Group(Spans spans, List<Member> members) {}

    private record Member(int column, int shift, int bytes) {}

    FixedColumns(Source source) {
        this.source = source;
        List<Member> members = new ArrayList<>();
        for (int index = 0; index < source.schema().columns().size(); index++) {
            Column column = source.schema().column(index);
            if (column.isFixed()) {
                int reach = reach(members);
                if (!members.isEmpty()
                        && !source.distance(members.get(0).column(), index).equals(OptionalInt.of(reach))) {
                    add(members);
                }
                members.add(new Member(
                        index,
                        reach(members),
                        column.fixedElements() * column.type().bytes()));
            }
        }
        if (!members.isEmpty()) {
            add(members);
        }
        if (source.schema().hasNominalLengths()) {
            groups.add(new Group(
                    Spans.of(source.schema(), Source.NOMINAL_LENGTH),
                    List.of(new Member(Source.NOMINAL_LENGTH, 0, Integer.BYTES))));
        }
    }

    /** Returns the values of so many records, by the index of their column. */
    Map<Integer, ByteBuffer> copy(long first, int records) throws IOException {
        Map<Integer, ByteBuffer> values = new HashMap<>();
        for (Group group : groups) {
            List<UnsafeBuffer> targets = new ArrayList<>();
            for (Member member : group.members()) {
                ByteBuffer bytes = Encoder.allocate(ElementType.UINT8, (long) records * member.bytes());
                values.put(member.column(), bytes);
                targets.add(new UnsafeBuffer(bytes));
            }
            int tile = Math.min(MAX_TILE_RECORDS, 1 + TILE_BYTES / Math.max(reach(group.members()), 1));
            for (int done = 0; done < records; done += tile) {
                copy(group, first, done, Math.min(tile, records - done), targets);
            }
        }
        return values;
    }

    private void copy(Group group, long first, int done, int count, List<UnsafeBuffer> targets) throws IOException {
        Spans spans = group.spans();
        spans.loadRange(source, group.members().get(0).column(), first + done, count);
        spans.read(() -> {
            for (int index = 0; index < targets.size(); index++) {
                Member member = group.members().get(index);
                spans.gather(
                        0,
                        count,
                        member.shift(),
                        member.bytes(),
                        targets.get(index),
                        done * member.bytes(),
                        member.bytes());
            }
        });
    }

    /** Makes a group of some members, and empties their list. */
    private void add(List<Member> members) {
        groups.add(new Group(
                Spans.reaching(source.schema().column(members.get(0).column()), reach(members)), List.copyOf(members)));
        members.clear();
    }

    private static int reach(List<Member> members) {
        return members.isEmpty()
                ? 0
                : members.get(members.size() - 1).shift()
                        + members.get(members.size() - 1).bytes();
    }
}
