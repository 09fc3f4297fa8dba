package io.millrace.internal.view;

import io.millrace.schema.Schema;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/** A source made from several parents. */
abstract class Combination implements Source {
    private static final int NAMED_PARTS = 3;

    final List<Source> parts;
    private final Schema schema;
    private final String kind;
    private final String name;

    Combination(String kind, List<Source> parts, Schema schema) {
        this.kind = kind;
        this.parts = parts;
        this.schema = schema;
        name = parts.stream().limit(NAMED_PARTS).map(Source::name).collect(Collectors.joining(" + "))
                + (parts.size() > NAMED_PARTS ? " + " + (parts.size() - NAMED_PARTS) + " more" : "");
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
    public long fingerprint() throws IOException {
        Fingerprint hash = new Fingerprint().add(kind);
        for (Source part : parts) {
            hash.add(part.fingerprint());
        }
        return hash.value();
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        for (Source part : parts) {
            part.verify(damage);
        }
    }

    @Override
    public void shardCounts(IntConsumer counts) {
        parts.forEach(part -> part.shardCounts(counts));
    }

    @Override
    public Source asOf(IntSupplier shardCounts) throws IOException {
        List<Source> earlier = new ArrayList<>();
        for (Source part : parts) {
            earlier.add(part.asOf(shardCounts));
        }
        return earlier.equals(parts) ? this : over(earlier);
    }

    @Override
    public void close() {}
}
