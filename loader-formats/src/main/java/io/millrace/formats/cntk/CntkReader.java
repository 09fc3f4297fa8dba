package io.millrace.formats.cntk;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.ReadOptions;
import io.millrace.Shuffle;
import io.millrace.formats.internal.unindexed.Opener;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a CNTK reader configuration as Java options, with CNTK's defaults. Immutable.
 *
 * <pre>{@code
 * Dataset data = CntkReader.binary(Path.of("train.bin"))
 *         .withAlias("features", "x")
 *         .withRandomizationWindow(Extent.chunks(32))
 *         .open();
 * }</pre>
 */
public final class CntkReader {
    private static final Extent BINARY_WINDOW = Extent.chunks(128);
    private static final long TEXT_WINDOW_BYTES = 4L << 30;

    private final Path file;
    private final @Nullable CtfOptions text;
    private Map<String, String> namesByAlias = Map.of();
    private @Nullable ElementType precision;
    private Shuffle shuffle;
    private boolean keepDataInMemory;
    private boolean frameMode;
    private Trace trace = Trace.DEFAULT;

    private CntkReader(Path file, @Nullable CtfOptions text, Shuffle shuffle) {
        this.file = file;
        this.text = text;
        this.shuffle = shuffle;
    }

    /** Reads a CBF file in place, shuffled in a window of 128 chunks. */
    public static CntkReader binary(Path file) {
        return new CntkReader(file, null, Shuffle.seed(0).withWindow(BINARY_WINDOW));
    }

    /** Imports a CTF file, shuffled in a window of as many chunks as make 4 GiB of text. */
    public static CntkReader text(Path file, CtfOptions options) {
        Extent window = Extent.chunks(Math.max(1, TEXT_WINDOW_BYTES / options.chunkSizeInBytes()));
        return new CntkReader(file, options, Shuffle.seed(0).withWindow(window));
    }

    /** Gives a name to the stream that a CBF file calls {@code alias}. For CTF, see {@link CtfStream#withAlias}. */
    public CntkReader withAlias(String name, String alias) {
        if (text != null) {
            throw new IllegalArgumentException("give a CTF stream its alias with CtfStream.withAlias");
        }
        CntkReader copy = copy();
        copy.namesByAlias = new LinkedHashMap<>(namesByAlias);
        if (copy.namesByAlias.put(alias, name) != null) {
            throw new IllegalArgumentException("two streams have the alias \"" + alias + "\"");
        }
        return copy;
    }

    /** Reads every stream as float32 or float64. Without this, CTF is float32 and CBF is as it was stored. */
    public CntkReader withPrecision(ElementType type) {
        if (type != ElementType.FLOAT32 && type != ElementType.FLOAT64) {
            throw new IllegalArgumentException("precision is float32 or float64, not " + type);
        }
        CntkReader copy = copy();
        copy.precision = type;
        return copy;
    }

    public CntkReader withRandomize(boolean shuffled) {
        return withShuffle(shuffle.withEnabled(shuffled));
    }

    /** Sets the window: {@link Extent#chunks}, or {@link Extent#samples} for a sample-based one. */
    public CntkReader withRandomizationWindow(Extent window) {
        return withShuffle(shuffle.withWindow(window));
    }

    public CntkReader withRandomizationSeed(long seed) {
        return withShuffle(shuffle.withSeed(seed));
    }

    /** Copies the data into memory on opening, as {@link Access#IN_MEMORY} does. */
    public CntkReader withKeepDataInMemory(boolean keep) {
        CntkReader copy = copy();
        copy.keepDataInMemory = keep;
        return copy;
    }

    /** Makes opening fail if a sequence is longer than one sample. */
    public CntkReader withFrameMode(boolean frames) {
        CntkReader copy = copy();
        copy.frameMode = frames;
        return copy;
    }

    /** Sets what the logger {@code io.millrace} hears: 0 nothing, 1 warnings (the default), 2 information too. */
    public CntkReader withTraceLevel(int level) {
        CntkReader copy = copy();
        copy.trace = new Trace(level);
        return copy;
    }

    public Dataset open() throws IOException {
        return open(ReadOptions.defaults());
    }

    /**
     * Opens the file. A type in the options overrides the precision for its column. Text that is imported {@linkplain
     * ReadOptions#withOutput as an output} has that file's chunks and shuffle.
     */
    public Dataset open(ReadOptions options) throws IOException {
        ReadOptions reading = keepDataInMemory ? options.withAccess(Access.IN_MEMORY) : options;
        Dataset stored = text == null
                ? Opener.open(file, ReadOptions.defaults().withAccess(reading.access()), CbfWalker::index)
                : CtfImporter.run(file, text, textSchema(text, options), reading, trace);
        try {
            Dataset named = renamed(stored);
            Dataset data = Opener.retyped(named, changedTypes(named.schema(), options));
            if (frameMode) {
                checkFrames(data);
            }
            trace.inform(data + " in " + data.source().chunks().count() + " chunks; " + shuffle);
            // A view of the output would be copied to it, and the shuffle would not be stored anyway.
            return text != null && options.hasOutput()
                    ? stored
                    : data.withShuffle(shuffle).owning(List.of(stored));
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    private Schema textSchema(CtfOptions ctf, ReadOptions options) {
        List<Column> columns = new ArrayList<>();
        for (CtfStream stream : ctf.streams()) {
            ElementType type = typeOf(stream.name(), options).orElse(ElementType.FLOAT32);
            if (!type.isNumeric()) {
                throw new IllegalArgumentException("stream \"" + stream.name() + "\" holds numbers, not " + type);
            }
            columns.add(stream.column(type));
        }
        Schema schema = Schema.of(columns).withNominalLengths();
        options.types().keySet().forEach(name -> schema.indexOf(name, file.toString()));
        return schema;
    }

    private Map<String, ElementType> changedTypes(Schema schema, ReadOptions options) {
        Map<String, ElementType> types = new LinkedHashMap<>(options.types());
        for (Column column : schema.columns()) {
            types.put(column.name(), typeOf(column.name(), options).orElse(column.type()));
            types.remove(column.name(), column.type());
        }
        return types;
    }

    private Optional<ElementType> typeOf(String name, ReadOptions options) {
        return Optional.ofNullable(options.types().get(name))
                .or(() -> options.schemaLike()
                        .filter(like -> like.has(name))
                        .map(like -> like.column(name).type()))
                .or(() -> Optional.ofNullable(precision));
    }

    /** Renames in two steps, since streams may trade names. */
    private Dataset renamed(Dataset stored) {
        Dataset data = stored;
        Map<String, String> finalNames = new LinkedHashMap<>();
        for (Map.Entry<String, String> stream : namesByAlias.entrySet()) {
            if (!stored.schema().has(stream.getKey())) {
                trace.warn(file + " has no stream \"" + stream.getKey() + "\"; it has " + stored.schema());
            } else if (!stream.getKey().equals(stream.getValue())) {
                String interim = "\0" + finalNames.size();
                data = data.rename(stream.getKey(), interim);
                finalNames.put(interim, stream.getValue());
            }
        }
        for (Map.Entry<String, String> stream : finalNames.entrySet()) {
            data = data.rename(stream.getKey(), stream.getValue());
        }
        return data;
    }

    private void checkFrames(Dataset data) throws IOException {
        try {
            for (Cursor cursor = data.cursor(); cursor.next(); ) {
                if (cursor.length() > 1) {
                    throw new DataException(file + ": sequence " + cursor.id() + " has " + cursor.length()
                            + " samples, but frameMode allows one; turn it off, or use skipSequenceIds for text");
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private CntkReader withShuffle(Shuffle newShuffle) {
        CntkReader copy = copy();
        copy.shuffle = newShuffle;
        return copy;
    }

    private CntkReader copy() {
        CntkReader copy = new CntkReader(file, text, shuffle);
        copy.namesByAlias = namesByAlias;
        copy.precision = precision;
        copy.keepDataInMemory = keepDataInMemory;
        copy.frameMode = frameMode;
        copy.trace = trace;
        return copy;
    }
}
