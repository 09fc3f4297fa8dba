package io.millrace.internal.view;

import io.millrace.schema.Schema;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;

/** A source made from several parents. */
abstract class Combination extends Derived {
    private static final int NAMED_PARTS = 3;

    private final Schema schema;
    // The parts of a part count as parts, so that names stay short however deep combinations nest.
    private final List<String> firstNames = new ArrayList<>();
    private final long namedParts;
    private final String name;

    Combination(List<Source> parts, Schema schema) {
        this.schema = schema;
        long count = 0;
        for (Source part : parts) {
            List<String> names = part instanceof Combination nested ? nested.firstNames : List.of(part.name());
            firstNames.addAll(names.subList(0, Math.min(names.size(), NAMED_PARTS - firstNames.size())));
            count += part instanceof Combination nested ? nested.namedParts : 1;
        }
        namedParts = count;
        boolean oneInput =
                parts.stream().allMatch(part -> part.name().equals(parts.get(0).name()));
        name = oneInput
                ? parts.get(0).name()
                : String.join(" + ", firstNames) + (count > NAMED_PARTS ? " + " + (count - NAMED_PARTS) + " more" : "");
    }

    /** Returns the same combination of the parts as they were with fewer shards. */
    abstract Source over(List<Source> earlier) throws IOException;

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Set<String> leftOut() {
        Set<String> all = new LinkedHashSet<>();
        parents().forEach(part -> all.addAll(part.leftOut()));
        return all;
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        for (Source part : parents()) {
            part.verify(damage);
        }
    }

    @Override
    public void shardCounts(IntConsumer counts) {
        parents().forEach(part -> part.shardCounts(counts));
    }

    @Override
    public Source asOf(IntSupplier shardCounts) throws IOException {
        List<Source> earlier = new ArrayList<>();
        for (Source part : parents()) {
            earlier.add(part.asOf(shardCounts));
        }
        return earlier.equals(parents()) ? this : over(earlier);
    }

    @Override
    public void close() {}
}
