package io.millrace.formats.adios;

import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.Fingerprint;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The records of some columns of a BP file. Its chunks are steps or, by rows, the first column's runs of blocks. */
final class BpSource implements Source {
    // The index, which is always hashed, describes every subfile; sampling thousands of them would be slow.
    private static final int HASHED_FILES = 16;

    private final Subfiles storage;
    private final RegionColumn[] columns;
    private final Schema schema;
    private final RangeIndex chunks;
    private final Set<String> leftOut;
    private final @Nullable BpFile owned;

    /** Takes the file that it stands for and closes, or null for a view. */
    BpSource(
            Subfiles storage,
            List<RegionColumn> columns,
            Schema schema,
            RangeIndex chunks,
            Set<String> leftOut,
            @Nullable BpFile owned) {
        this.leftOut = leftOut;
        this.storage = storage;
        this.columns = columns.toArray(RegionColumn[]::new);
        this.schema = schema;
        this.chunks = chunks;
        this.owned = owned;
    }

    /** Returns a view with one column. */
    static BpSource of(Subfiles storage, RegionColumn column) {
        return new BpSource(storage, List.of(column), Schema.of(column.column()), column.ranges(), Set.of(), null);
    }

    @Override
    public Set<String> leftOut() {
        return leftOut;
    }

    Optional<BpFile> file() {
        return Optional.ofNullable(owned);
    }

    @Override
    public String name() {
        return storage.path().toString();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return chunks.start(chunks.count());
    }

    @Override
    public long fingerprint() throws IOException {
        Fingerprint hash = new Fingerprint().add(schema.toString()).add(size());
        IntStream used = Arrays.stream(columns).flatMapToInt(RegionColumn::subfiles);
        for (int subfile : IntStream.concat(IntStream.of(Subfiles.MAIN_FILE), used)
                .distinct()
                .limit(HASHED_FILES)
                .toArray()) {
            hash.add(storage.file(subfile).sampledHash());
        }
        for (RegionColumn column : columns) {
            column.addPlacesTo(hash);
        }
        return hash.value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        storage.checkOpen();
        columns[column].locate(spans, from, to);
    }

    @Override
    public double meanRecordBytes() {
        return Arrays.stream(columns).mapToDouble(RegionColumn::totalBytes).sum() / Math.max(size(), 1);
    }

    @Override
    public RangeIndex chunks() {
        return chunks;
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        for (RegionColumn column : columns) {
            column.readAhead(from, to);
        }
    }

    /** Checks the blocks of every variable, also of those that are no column. Compressed ones are decoded. */
    @Override
    public void verify(Consumer<String> damage) throws IOException {
        for (BpVariable variable : file().map(BpFile::variables).orElse(List.of())) {
            for (BpBlock block : variable.blocks()) {
                try {
                    block.payload.checkStored();
                    if (block.payload.refusal().isEmpty() && !block.isEmpty()) {
                        block.payload.checkDecodes();
                    }
                } catch (DataException e) {
                    damage.accept(String.valueOf(e.getMessage()));
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (owned != null) {
            owned.close();
        }
    }
}
