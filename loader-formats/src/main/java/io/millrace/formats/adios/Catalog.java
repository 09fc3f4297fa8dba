package io.millrace.formats.adios;

import io.millrace.formats.internal.UniqueNames;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes variables of the index's entries: it settles each block's step, kind and place, and each step's shape. */
final class Catalog {
    private final Subfiles storage;
    private final Index index;
    private final Map<String, Index.Group> groupsByName = new HashMap<>();
    private final NavigableMap<Long, Index.Group> groupsByPosition = new TreeMap<>();
    private final long[] times;

    /** A block's characteristics, with its dimensions in C order and without the axis of time. */
    private record Piece(Characteristics set, Dimensions dimensions) {}

    /** What all blocks of a variable agree in. */
    private record Form(String name, BpType type, BpVariable.Kind kind, int rank, int joinedAxis) {}

    Catalog(Subfiles storage, Index index) {
        this.storage = storage;
        this.index = index;
        for (Index.Group group : index.groups()) {
            groupsByName.putIfAbsent(group.name(), group);
            groupsByPosition.put(group.position(), group);
        }
        times = index.variables().stream()
                .flatMap(entry -> entry.sets().stream())
                .mapToLong(this::time)
                .sorted()
                .distinct()
                .toArray();
    }

    /** Returns the time index of each of the file's steps. */
    long[] times() {
        return times;
    }

    /** Returns the variables by name. A name that is used again with another type or rank gets #2, #3 and so on. */
    Map<String, BpVariable> variables() throws IOException {
        Map<Form, List<Piece>> forms = new LinkedHashMap<>();
        for (Index.Entry entry : index.variables()) {
            addByForm(entry, forms);
        }
        Map<String, BpVariable> variables = new LinkedHashMap<>();
        UniqueNames names = new UniqueNames();
        for (Map.Entry<Form, List<Piece>> pieces : forms.entrySet()) {
            String name = names.next(pieces.getKey().name());
            variables.put(name, variable(name, pieces.getKey(), pieces.getValue()));
        }
        return variables;
    }

    private void addByForm(Index.Entry entry, Map<Form, List<Piece>> forms) throws IOException {
        String name = entry.label().fullName();
        if (index.groups().isEmpty()) {
            throw damaged(name, "belongs to no process group");
        }
        // ADIOS2 names no group in an entry.
        Index.Group group =
                groupsByName.getOrDefault(entry.label().group(), index.groups().get(0));
        boolean anyGlobal = entry.sets().stream().anyMatch(set -> set.dimensions.isGlobal());
        boolean timed = !anyGlobal && isTimedLocalArray(entry, group);
        for (Characteristics set : entry.sets()) {
            Dimensions dimensions;
            BpVariable.Kind kind;
            if (set.hasValue()) {
                dimensions = Dimensions.NONE;
                kind = BpVariable.Kind.SCALAR;
            } else if (set.type == BpType.STRING) {
                throw damaged(name, "is a string without a value");
            } else if (set.dimensions.isGlobal() || (anyGlobal && set.dimensions.elements() == 0)) {
                dimensions = set.dimensions.ofGlobalArray(group.fortran());
                kind = dimensions.joinedAxis() < 0 ? BpVariable.Kind.GLOBAL : BpVariable.Kind.JOINED;
            } else {
                dimensions = set.dimensions.inCOrder(group.fortran(), timed);
                kind = dimensions.rank() == 0 ? BpVariable.Kind.SCALAR : BpVariable.Kind.LOCAL;
            }
            forms.computeIfAbsent(
                            new Form(name, set.type, kind, dimensions.rank(), dimensions.joinedAxis()),
                            form -> new ArrayList<>())
                    .add(new Piece(set, dimensions));
        }
    }

    /** The index cannot tell a local array's time axis from a true extent of 1, but the entry among the data can. */
    private boolean isTimedLocalArray(Index.Entry entry, Index.Group group) throws IOException {
        if (group.timeName().isEmpty()
                || index.footer().adios2()
                || entry.sets().isEmpty()
                || !entry.sets().stream().allMatch(set -> set.dimensions.slowestIsOne(group.fortran()))) {
            return false;
        }
        return DataEntries.hasTimeAxis(atEntry(entry.sets().get(0)));
    }

    private BpVariable variable(String name, Form form, List<Piece> pieces) throws IOException {
        Map<Long, List<Piece>> byTime = new TreeMap<>();
        for (Piece piece : pieces) {
            byTime.computeIfAbsent(time(piece.set()), time -> new ArrayList<>()).add(piece);
        }
        Payload.Owner owner = new Payload.Owner(storage, index.footer(), name);
        List<BpVariable.Step> steps = new ArrayList<>();
        for (List<Piece> step : byTime.values()) {
            steps.add(step(owner, form, steps.size(), step));
        }
        return new BpVariable(storage, name, form.type(), form.kind(), steps);
    }

    private BpVariable.Step step(Payload.Owner owner, Form form, int step, List<Piece> pieces) throws IOException {
        boolean local = form.kind() == BpVariable.Kind.LOCAL;
        Dimensions first = pieces.stream()
                .map(Piece::dimensions)
                .filter(Dimensions::isGlobal)
                .findFirst()
                .orElse(pieces.get(0).dimensions());
        long[] shape = (local ? first.local : first.global).clone();
        int joined = form.joinedAxis();
        long joinedExtent = 0;
        List<BpBlock> blocks = new ArrayList<>();
        for (Piece piece : pieces) {
            Characteristics set = piece.set();
            long[] start = local ? new long[form.rank()] : piece.dimensions().offset;
            if (joined >= 0) {
                start[joined] = joinedExtent;
                joinedExtent = Math.min(joinedExtent + piece.dimensions().local[joined], Dimensions.MAX_ELEMENTS);
                shape[joined] = joinedExtent;
            }
            Payload payload = new Payload(owner, set, subfile(set), payloadPosition(set));
            blocks.add(new BpBlock(step, start, piece.dimensions().local, payload, statistics(set)));
        }
        if (Arrays.stream(shape).anyMatch(extent -> extent < 0)) {
            throw damaged(form.name(), "is joined along more than one axis");
        }
        return new BpVariable.Step(Arrays.binarySearch(times, time(pieces.get(0).set())), shape, List.copyOf(blocks));
    }

    /** The earliest files have no time index in a set, but its process group has one. */
    private long time(Characteristics set) {
        Map.Entry<Long, Index.Group> group = set.time == 0 ? groupsByPosition.floorEntry(set.entryPosition) : null;
        return group == null ? set.time : group.getValue().time();
    }

    private int subfile(Characteristics set) {
        return index.footer().subfiles() ? set.subfile : Subfiles.MAIN_FILE;
    }

    /** The earliest files have no payload position either. There, a payload is the end of its entry. */
    private long payloadPosition(Characteristics set) throws IOException {
        if (set.payloadPosition != Characteristics.ABSENT || set.hasValue()) {
            return set.payloadPosition;
        }
        return set.entryPosition + atEntry(set).u64() - set.storedBytes();
    }

    private FieldInput atEntry(Characteristics set) throws IOException {
        return FieldInput.of(storage.file(subfile(set)), index.footer().encoding(), set.entryPosition);
    }

    private @Nullable BpStatistics statistics(Characteristics set) {
        if (set.value == null || set.type.isComplex()) {
            return set.statistics;
        }
        ByteBuffer value =
                ByteBuffer.wrap(set.value).order(index.footer().encoding().order());
        if (set.type != BpType.FLOAT128) {
            return BpStatistics.ofValue(set.type.number(value));
        }
        return storage.layoutOf(value)
                .map(layout -> BpStatistics.ofValue(layout.toDouble(value, 0)))
                .orElse(null);
    }

    private DataException damaged(String variable, String fault) {
        return new DataException(storage.path() + " has a damaged index, in which variable \"" + variable + "\" "
                + fault + "; copy it again, or rebuild the index with `millrace recover`");
    }
}
