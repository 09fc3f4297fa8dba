package io.millrace.formats.adios;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.source.DataFile;
import io.millrace.source.Fingerprint;
import io.millrace.source.RangeIndex;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column whose records are those of a list of regions of one variable. For many threads. */
final class RegionColumn {
    private final Column column;
    private final Region[] regions;
    private final RangeIndex ranges;
    private final int[] variableAxes;
    // For a region that is in place, the record with an id starts at origin + id * stride of its file.
    // Other regions have no file.
    private final @Nullable DataFile[] files;
    private final long[] origins;
    private final long[] strides;

    private RegionColumn(BpVariable variable, List<Region> list) throws IOException {
        column = column(variable, list);
        regions = list.toArray(Region[]::new);
        variableAxes = IntStream.range(0, column.rank())
                .filter(axis -> column.size(axis) == Column.VARIABLE)
                .toArray();
        files = new DataFile[regions.length];
        origins = new long[regions.length];
        strides = new long[regions.length];
        long[] starts = new long[regions.length + 1];
        for (int index = 0; index < regions.length; index++) {
            Region region = regions[index];
            for (BpBlock block : region.blocks()) {
                block.payload.checkStored();
            }
            starts[index + 1] = starts[index] + region.records();
            if (starts[index + 1] > Limits.RECORDS) {
                throw new DataException(variable + " claims more than the limit of " + Limits.RECORDS + " records");
            }
            Payload payload = region.inPlace();
            if (payload != null) {
                files[index] = payload.file();
                strides[index] = region.offsetInPlace(1) - region.offsetInPlace(0);
                origins[index] = payload.position() + region.offsetInPlace(0) - starts[index] * strides[index];
            }
        }
        ranges = RangeIndex.of(starts);
    }

    /** Returns the column, or refuses with the {@link #misfit}. */
    static RegionColumn of(BpVariable variable, List<Region> regions) throws IOException {
        Optional<String> misfit = misfit(variable, regions);
        if (misfit.isPresent()) {
            throw new DataException(variable + " " + misfit.get());
        }
        return new RegionColumn(variable, regions);
    }

    /** Says why the regions make no column, if that is so. */
    static Optional<String> misfit(BpVariable variable, List<Region> regions) {
        if (variable.name().length() > Limits.NAME_LENGTH) {
            return Optional.of("has a name past the limit of " + Limits.NAME_LENGTH + " characters");
        }
        if (variable.shape(0).length + (variable.type().isComplex() ? 1 : 0) > Limits.RANK) {
            return Optional.of("has more than the limit of " + Limits.RANK + " axes");
        }
        return regions.stream().flatMap(region -> region.misfit().stream()).findFirst();
    }

    Column column() {
        return column;
    }

    /** Returns the records at which its regions start. */
    RangeIndex ranges() {
        return ranges;
    }

    double totalBytes() {
        return Arrays.stream(regions)
                .mapToDouble(region -> (double) region.records() * region.recordBytes())
                .sum();
    }

    IntStream subfiles() {
        return Arrays.stream(regions)
                .flatMap(region -> region.blocks().stream())
                .mapToInt(block -> block.payload.subfile());
    }

    void addPlacesTo(Fingerprint hash) {
        Arrays.stream(regions).forEach(region -> region.addPlaceTo(hash));
    }

    @SuppressWarnings("ReferenceEquality") // A file is opened once.
    void locate(Spans spans, int from, int to) throws IOException {
        boolean fixed = column.isFixed();
        DataFile pending = null;
        int firstPending = from;
        for (int entry = from; entry < to; entry++) {
            long id = spans.id(entry);
            int index = ranges.find(id);
            DataFile file = files[index];
            if (file != pending) {
                resolve(pending, spans, firstPending, entry);
                pending = file;
                firstPending = entry;
            }
            if (!fixed) {
                setSizes(regions[index], spans, entry);
            }
            if (file != null) {
                spans.place(entry, origins[index] + id * strides[index]);
            } else if (spans.wantsBytes()) {
                regions[index].checkComplete();
                regions[index].gather(id - ranges.start(index), spans.allocate(entry));
            } else {
                spans.place(entry, 0);
            }
        }
        resolve(pending, spans, firstPending, to);
    }

    void readAhead(long from, long to) throws IOException {
        for (long first = from; first < to; ) {
            int index = ranges.find(first);
            long end = Math.min(to, ranges.start(index + 1));
            regions[index].readAhead(first - ranges.start(index), end - ranges.start(index));
            first = end;
        }
    }

    private static void resolve(@Nullable DataFile file, Spans spans, int from, int to) throws IOException {
        if (file != null) {
            file.resolve(spans, from, to);
        }
    }

    private void setSizes(Region region, Spans spans, int entry) {
        for (int which = 0; which < variableAxes.length; which++) {
            spans.setSize(entry, which, region.size(variableAxes[which]));
        }
        if (column.type() == ElementType.TEXT) {
            spans.setSize(entry, 0, (int) region.recordBytes());
        }
    }

    /** An axis varies unless all regions agree in it. */
    private static Column column(BpVariable variable, List<Region> regions) {
        int rank = regions.isEmpty() ? variable.shape(0).length : regions.get(0).rank();
        IntStream shape = IntStream.range(0, rank).map(axis -> {
            int[] sizes = regions.stream()
                    .mapToInt(region -> region.size(axis))
                    .distinct()
                    .toArray();
            return sizes.length == 1 ? sizes[0] : Column.VARIABLE;
        });
        return Column.of(
                variable.name(),
                variable.type().elementType(),
                (variable.type().isComplex() ? IntStream.concat(shape, IntStream.of(2)) : shape).toArray());
    }
}
