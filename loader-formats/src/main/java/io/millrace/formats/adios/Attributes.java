package io.millrace.formats.adios;

import io.millrace.Value;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Gives the index's attributes their values. One that was written again has its last value. */
final class Attributes {
    private static final String BOOKKEEPING = "/__adios__/";
    private static final System.Logger LOG = System.getLogger("io.millrace");

    private final Subfiles storage;
    private final Index index;
    private final Map<String, BpVariable> variables;
    private final Map<Long, List<Index.Entry>> variablesById;

    private Attributes(Subfiles storage, Index index, Map<String, BpVariable> variables) {
        this.storage = storage;
        this.index = index;
        this.variables = variables;
        variablesById = index.variables().stream()
                .filter(entry -> !entry.sets().isEmpty())
                .collect(Collectors.groupingBy(entry -> entry.label().id()));
    }

    /** Leaves out ADIOS's own attributes, and references to what was never written or is no single value. */
    static Map<String, BpAttribute> of(Subfiles storage, Index index, Map<String, BpVariable> variables)
            throws IOException {
        Attributes reader = new Attributes(storage, index, variables);
        Map<String, BpAttribute> attributes = new LinkedHashMap<>();
        for (Index.Entry entry : index.attributes()) {
            String name = entry.label().fullName();
            if (!name.startsWith(BOOKKEEPING) && !entry.sets().isEmpty()) {
                Characteristics last = entry.sets().get(entry.sets().size() - 1);
                // A variable that is defined again gets a new id, but the index keeps its first.
                long referredId = entry.sets().get(0).referredId;
                Optional<BpAttribute> attribute = referredId == Characteristics.ABSENT
                        ? reader.value(last, entry.typeCode() == BpType.STRING_ARRAY)
                        : reader.referred(entry.label(), referredId);
                attribute.ifPresent(value -> attributes.put(name, value));
            }
        }
        return attributes;
    }

    private Optional<BpAttribute> value(Characteristics set, boolean list) throws IOException {
        List<Object> elements = new ArrayList<>();
        for (byte[] text : set.strings) {
            elements.add(new String(text, StandardCharsets.UTF_8));
        }
        if (set.value != null && set.type == BpType.FLOAT128) {
            ByteBuffer bytes =
                    ByteBuffer.wrap(set.value).order(index.footer().encoding().order());
            Optional<LongDouble> layout = storage.layoutOf(bytes);
            if (layout.isEmpty()) {
                LOG.log(
                        Level.WARNING,
                        storage.path() + ": an attribute is left out, since the layout of its long"
                                + " doubles cannot be told from their bytes; give the setting " + BpFormat.LONG_DOUBLE);
                return Optional.empty();
            }
            for (int at = 0; at < bytes.limit(); at += LongDouble.BYTES) {
                elements.add(layout.get().toDouble(bytes, at));
            }
        } else if (set.value != null) {
            FieldInput in = FieldInput.of(
                    storage.path(), ByteBuffer.wrap(set.value), index.footer().encoding());
            while (in.position() < set.value.length) {
                Number first = in.number(set.type);
                elements.add(set.type.isComplex() ? List.of(first, in.number(set.type)) : first);
            }
        } else if (elements.isEmpty() && !list) {
            return Optional.empty();
        }
        return Optional.of(
                new BpAttribute(set.type, elements.size() == 1 && !list ? elements.get(0) : List.copyOf(elements)));
    }

    private Optional<BpAttribute> referred(Index.Label attribute, long id) throws IOException {
        Index.Entry target = variablesById.getOrDefault(id, List.of()).stream()
                .min(Comparator.comparingInt(entry -> distance(attribute, entry.label())))
                .orElse(null);
        if (target == null) {
            return Optional.empty();
        }
        BpVariable variable = variables.get(target.label().fullName());
        if (variable != null && isText(variable)) {
            Value bytes = variable.read(variable.stepCount() - 1, variable.stepCount(), Box.ALL)
                    .record(0)
                    .value(0);
            byte[] text = new byte[bytes.count()];
            bytes.asByteBuffer().get(text);
            return Optional.of(
                    new BpAttribute(BpType.STRING, new String(Characteristics.untilNul(text), StandardCharsets.UTF_8)));
        }
        // The first writer's value in the last step.
        return value(Collections.max(target.sets(), Comparator.comparingLong(set -> set.time)), false);
    }

    /** Ids repeat from group to group, so the nearest variable is meant. */
    private static int distance(Index.Label attribute, Index.Label variable) {
        if (!attribute.group().equals(variable.group())) {
            return 2;
        }
        return attribute.path().equals(variable.path()) ? 0 : 1;
    }

    /** Fortran programs write text as an array of bytes. */
    private static boolean isText(BpVariable variable) {
        long[] shape = variable.shape(variable.stepCount() - 1);
        return variable.type().storedBytes() == 1
                && variable.kind() == BpVariable.Kind.LOCAL
                && shape.length == 1
                && shape[0] <= FieldOutput.MAX_TEXT_BYTES
                && variable.blocks().stream()
                        .allMatch(block -> block.transform().isEmpty());
    }
}
