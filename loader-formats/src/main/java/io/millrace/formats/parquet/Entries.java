package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Cells;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Walks the entries of one column chunk. Each has a repetition level, which is the depth of the list that it continues,
 * and a definition level, which tells how much of its path is neither null nor empty. One that is fully defined has a
 * value. Levels are decoded a batch ahead, so that values can be copied in runs.
 */
final class Entries {
    private static final int BATCH = 1024;

    private final ChunkPages pages;
    private final ColumnDescriptor column;
    private final Leaf leaf;
    private final int valueLevel;
    private final int[] repetitions;
    private final int[] definitions;
    private final int[] indexes;

    private @Nullable Cells dictionary;
    private @Nullable Content page;
    private long leftInChunk;
    private int leftInPage;

    // Of the batch.
    private int at;
    private int end;
    private int nextIndex;
    private boolean allDefined;

    /** A data page's levels, and either its values or their indexes in the dictionary. */
    private record Content(
            RleDecoder repetitions,
            RleDecoder definitions,
            @Nullable Values values,
            @Nullable RleDecoder indexes) {}

    Entries(ChunkPages pages, Leaf leaf) {
        this.pages = pages;
        this.leaf = leaf;
        column = leaf.column();
        valueLevel = column.getMaxDefinitionLevel();
        leftInChunk = pages.entries();
        int batch = (int) Math.max(0, Math.min(BATCH, leftInChunk));
        repetitions = new int[batch];
        definitions = new int[batch];
        indexes = new int[batch];
    }

    Leaf leaf() {
        return leaf;
    }

    /**
     * Tells whether there is another entry, and if so has its levels decoded.
     *
     * @param cells like those that the values will go to
     */
    private boolean hasNext(Cells cells) throws IOException {
        if (at == end && leftInChunk > 0) {
            readBatch(cells);
        }
        return at < end;
    }

    boolean isExhausted() {
        return at == end && leftInChunk <= 0;
    }

    /** Makes sure of another entry, and returns its definition level. */
    int definition(Cells cells) throws IOException {
        if (!hasNext(cells)) {
            throw new IOException("it has fewer rows than its row group");
        }
        return definitions[at];
    }

    /** Tells whether there is another entry, which continues a list that has so many around it. */
    boolean continues(int rank, Cells cells) throws IOException {
        return hasNext(cells) && repetitions[at] == rank + 1;
    }

    /** Passes over an entry that has no value. */
    void skip() throws IOException {
        if (definitions[at++] == valueLevel) {
            throw new IOException("its members disagree on what is null");
        }
    }

    /** Adds a null, or a run of at most {@code max} values of one repetition level. Returns how many entries that took. */
    int copy(int max, Cells cells) throws IOException {
        int first = at;
        if (definitions[at++] != valueLevel) {
            cells.addMissing();
            return 1;
        }
        int rank = column.getMaxRepetitionLevel();
        int limit = (int) Math.min(end, (long) first + max);
        int next = allDefined && rank == 0 ? limit : at;
        while (next < limit && definitions[next] == valueLevel && repetitions[next] == rank) {
            next++;
        }
        at = next;
        Values values = Objects.requireNonNull(page).values();
        if (values != null) {
            leaf.copy(values, next - first, cells);
        } else {
            cells.addFrom(Objects.requireNonNull(dictionary), indexes, nextIndex, nextIndex + next - first);
            nextIndex += next - first;
        }
        return next - first;
    }

    private void readBatch(Cells cells) throws IOException {
        while (leftInPage <= 0) {
            readPage(cells);
        }
        Content content = Objects.requireNonNull(page);
        at = 0;
        end = (int) Math.min(Math.min(BATCH, leftInPage), leftInChunk);
        leftInPage -= end;
        leftInChunk -= end;
        if (column.getMaxRepetitionLevel() > 0) {
            content.repetitions().read(repetitions, end);
        }
        allDefined = content.definitions().read(definitions, end) && definitions[0] == valueLevel;
        if (content.indexes() != null) {
            int defined = allDefined ? end : 0;
            for (int entry = 0; !allDefined && entry < end; entry++) {
                defined += definitions[entry] == valueLevel ? 1 : 0;
            }
            content.indexes().read(indexes, defined);
            nextIndex = 0;
        }
    }

    private void readPage(Cells cells) throws IOException {
        ChunkPages.Page next = pages.next();
        PageHeader header = next.header();
        ByteBuffer bytes = next.bytes();
        if (header.isSetDictionary_page_header()) {
            int size = header.getDictionary_page_header().getNum_values();
            if (size < 0 || size > (long) Byte.SIZE * bytes.remaining()) {
                throw new IOException("its dictionary gives an impossible size");
            }
            dictionary = cells.emptyCopy();
            leaf.copy(values(Encoding.PLAIN, size, bytes), size, dictionary);
        } else if (header.isSetData_page_header()) {
            DataPageHeader first = header.getData_page_header();
            RleDecoder repeats = levels(column.getMaxRepetitionLevel(), first.getRepetition_level_encoding(), bytes);
            start(
                    first.getNum_values(),
                    repeats,
                    levels(valueLevel, first.getDefinition_level_encoding(), bytes),
                    first.getEncoding(),
                    bytes);
        } else if (header.isSetData_page_header_v2()) {
            DataPageHeaderV2 second = header.getData_page_header_v2();
            RleDecoder repeats =
                    levels(column.getMaxRepetitionLevel(), second.getRepetition_levels_byte_length(), bytes);
            start(
                    second.getNum_values(),
                    repeats,
                    levels(valueLevel, second.getDefinition_levels_byte_length(), bytes),
                    second.getEncoding(),
                    bytes);
        }
    }

    private void start(int entries, RleDecoder repeats, RleDecoder defines, Encoding encoding, ByteBuffer bytes)
            throws IOException {
        leftInPage = entries;
        if (encoding != Encoding.RLE_DICTIONARY && encoding != Encoding.PLAIN_DICTIONARY) {
            page = new Content(repeats, defines, values(encoding, entries, bytes), null);
        } else {
            int width = bytes.hasRemaining() ? bytes.get() : 1;
            page = new Content(repeats, defines, null, new RleDecoder(bytes, width));
        }
    }

    private Values values(Encoding encoding, int entries, ByteBuffer bytes) throws IOException {
        PrimitiveTypeName stored = column.getPrimitiveType().getPrimitiveTypeName();
        if (!bytes.hasRemaining() || (encoding == Encoding.PLAIN && stored != PrimitiveTypeName.BOOLEAN)) {
            return new Values.Plain(bytes, leaf.width());
        }
        if (encoding == Encoding.RLE && stored == PrimitiveTypeName.BOOLEAN) {
            return new Values.Bools(levels(1, bytes.getInt(), bytes));
        }
        DeltaHeaders.check(encoding, entries, bytes);
        ValuesReader reader =
                org.apache.parquet.column.Encoding.valueOf(encoding.name()).getValuesReader(column, ValuesType.VALUES);
        reader.initFromPage(entries, ByteBufferInputStream.wrap(bytes.slice()));
        return new Values.Decoded(reader, stored, leaf.width());
    }

    private static RleDecoder levels(int max, Encoding encoding, ByteBuffer bytes) throws IOException {
        if (max > 0 && encoding != Encoding.RLE) {
            throw new IOException("its levels have the obsolete encoding " + encoding);
        }
        return levels(max, max == 0 ? 0 : bytes.getInt(), bytes);
    }

    private static RleDecoder levels(int max, int length, ByteBuffer bytes) throws IOException {
        RleDecoder levels =
                new RleDecoder(bytes.slice(bytes.position(), length), Integer.SIZE - Integer.numberOfLeadingZeros(max));
        bytes.position(bytes.position() + length);
        return levels;
    }
}
