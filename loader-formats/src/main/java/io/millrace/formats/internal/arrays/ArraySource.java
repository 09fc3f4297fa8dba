package io.millrace.formats.internal.arrays;

import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Equally long arrays, side by side. Finding a record takes one multiplication. */
final class ArraySource implements Source {
    private static final int TOUCHED_BYTES = 256;

    private final ArraySet owner;
    private final List<StoredArray> arrays;
    private final List<Place> places = new ArrayList<>();
    private final Schema schema;

    private record Place(StoredArray array, Member member, Decoder decoder) {}

    ArraySource(ArraySet owner, List<StoredArray> arrays, Map<String, Attribute> attributes) throws DataException {
        this.owner = owner;
        this.arrays = List.copyOf(arrays);
        List<Column> columns = new ArrayList<>();
        for (StoredArray array : arrays) {
            for (Member member : array.layout().members()) {
                places.add(new Place(array, member, new Decoder(owner.name(), member)));
                columns.add(member.column());
            }
        }
        try {
            schema = Schema.of(columns).withAttributes(attributes);
        } catch (IllegalArgumentException e) {
            throw new DataException(owner.name() + ": " + e.getMessage(), e);
        }
    }

    @Override
    public String name() {
        return owner.name();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return arrays.get(0).records();
    }

    @Override
    public long fingerprint() throws IOException {
        return new Fingerprint().add(owner.sampledHash()).add(schema.toString()).value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        Place place = places.get(column);
        place.array().checksum().require();
        if (place.member().isInPlace()) {
            locateStored(place, spans, from, to);
            return;
        }
        Spans stored = spans.index(place.member().extentBytes());
        locateStored(place, stored, from, to);
        stored.touch(from, to, TOUCHED_BYTES);
        for (int entry = from; entry < to; entry++) {
            place.decoder().decode(stored.buffer(entry), stored.offset(entry), spans, entry);
        }
    }

    @Override
    public OptionalInt distance(int column, int other) {
        Place first = places.get(column);
        Place second = places.get(other);
        return first.array().equals(second.array())
                        && first.member().isInPlace()
                        && second.member().isInPlace()
                ? OptionalInt.of(second.member().offset() - first.member().offset())
                : OptionalInt.empty();
    }

    @Override
    public boolean marksMissing(int column) {
        return !places.get(column).member().encoding().time().isEmpty();
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        for (StoredArray array : arrays) {
            array.file().readAhead(array.positionOf(from), array.positionOf(to) - array.positionOf(from));
        }
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        for (StoredArray array : arrays) {
            try {
                array.checksum().verify();
            } catch (DataException e) {
                damage.accept(String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    public void close() throws IOException {
        owner.close();
    }

    private static void locateStored(Place place, Spans spans, int from, int to) throws IOException {
        long first = place.array().position() + place.member().offset();
        long strideBytes = place.array().layout().bytes();
        for (int entry = from; entry < to; entry++) {
            spans.place(entry, first + spans.id(entry) * strideBytes);
        }
        place.array().file().resolve(spans, from, to);
    }
}
