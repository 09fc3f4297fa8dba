package io.millrace.formats.cntk;

import io.millrace.Extent;
import io.millrace.ReadOptions;
import io.millrace.Shuffle;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the keys of a reader block, or the settings that stand for them, into a {@link CntkReader}. */
final class ReaderKeys {
    static final Set<String> BINARY_SETTINGS = Set.of(
            "input",
            "precision",
            "randomize",
            "randomizationWindow",
            "sampleBasedRandomizationWindow",
            "randomizationSeed",
            "keepDataInMemory",
            "traceLevel");
    static final Set<String> TEXT_SETTINGS =
            union(BINARY_SETTINGS, "skipSequenceIds", "maxErrors", "chunkSizeInBytes", "frameMode");

    private final ConfigBlock reader;
    // The block with the file's own keys: the reader, or its deserializer.
    private final ConfigBlock source;
    private final boolean composite;

    private ReaderKeys(ConfigBlock reader, ConfigBlock source, boolean composite) {
        this.reader = reader;
        this.source = source;
        this.composite = composite;
    }

    static Set<String> union(Set<String> settings, String... more) {
        return Stream.concat(settings.stream(), Stream.of(more)).collect(Collectors.toUnmodifiableSet());
    }

    /** Returns the reader of a block, in which {@code settings} take the place of the keys of the same names. */
    static CntkReader ofBlock(ConfigBlock reader, Map<String, String> settings, Function<String, Path> paths)
            throws DataException {
        boolean composite = reader.has("deserializers");
        ReaderKeys keys = new ReaderKeys(reader, composite ? onlyDeserializer(reader) : reader, composite);
        keys.override(settings);
        keys.refuseUnsupported();
        boolean text = keys.isText();
        ConfigValue file = keys.source.inherited("file");
        if (file == null) {
            throw keys.source.error("the reader has no file; add file = \"...\"");
        }
        return keys.reader(file.source().existingFile(file.text(), paths), text);
    }

    /** Returns the reader of a data file that has no configuration. Unless a setting says, the window is the usual. */
    static CntkReader ofSettings(Path file, boolean text, ReadOptions options) {
        ConfigBlock block = new ConfigBlock(null, ConfigText.of("", "the settings of " + file));
        ReaderKeys keys = new ReaderKeys(block, block, false);
        keys.override(options.settings());
        try {
            CntkReader reader = keys.reader(file, text);
            return block.has("randomizationWindow") || block.has("sampleBasedRandomizationWindow")
                    ? reader
                    : reader.withRandomizationWindow(Shuffle.seed(0).window());
        } catch (DataException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static ConfigBlock onlyDeserializer(ConfigBlock reader) throws DataException {
        List<ConfigBlock> deserializers = reader.blocks("deserializers");
        if (deserializers.size() != 1) {
            throw reader.error("deserializers lists " + deserializers.size() + " files, but exactly one is supported;"
                    + " open each by itself, and use Dataset.join if their sequences are in the same order");
        }
        return deserializers.get(0);
    }

    private static boolean flag(ConfigBlock block, String key, boolean fallback) throws DataException {
        ConfigValue value = block.inherited(key);
        return value == null ? fallback : value.asBoolean();
    }

    private static CtfStream stream(String name, ConfigBlock block) throws DataException {
        ConfigValue dim = block.own("dim");
        ConfigValue format = block.own("format");
        if (dim == null || format == null) {
            throw block.error("stream \"" + name + "\" needs dim and format, as in [dim = 10; format = \"dense\"]");
        }
        if (!format.is("dense") && !format.is("sparse")) {
            throw format.error("must be dense or sparse");
        }
        long dimension = dim.asCount(Long.MAX_VALUE);
        if (dimension > Integer.MAX_VALUE) {
            throw dim.error("must be below 2^31");
        }
        return new CtfStream(
                name, alias(name, block), (int) dimension, format.is("sparse"), flag(block, "definesMBSize", false));
    }

    private static String alias(String name, ConfigBlock block) throws DataException {
        ConfigValue alias = block.own("alias");
        return alias == null ? name : alias.text();
    }

    private void override(Map<String, String> settings) {
        settings.forEach((key, value) -> {
            ConfigText text = ConfigText.of(value.strip(), "the setting " + key);
            ConfigText entry =
                    key.equals("input") && !ConfigParser.isBlock(text) ? text.with("[" + text.text() + "]") : text;
            reader.put(key, entry);
            if (composite) {
                source.put(key, entry);
            }
        });
    }

    private void refuseUnsupported() throws DataException {
        // The plain readers do not inherit it: around them it is meant for the trainer.
        ConfigValue truncated = composite ? reader.inherited("truncated") : reader.own("truncated");
        if (truncated != null && truncated.asBoolean()) {
            throw truncated.error(
                    "cutting sequences to truncationLength is not supported; remove it to get them whole");
        }
        ConfigValue numericKeys = reader.inherited("useNumericSequenceKeys");
        if (composite && numericKeys != null && !numericKeys.asBoolean()) {
            throw numericKeys.error("only numbers are supported as sequence ids; number the sequences, and remove it");
        }
    }

    private boolean isText() throws DataException {
        ConfigValue type = composite ? source.own("type") : reader.inherited("readerType");
        if (type == null && composite) {
            throw source.error("the deserializer has no type");
        }
        List<String> text = composite
                ? List.of("CNTKTextFormatDeserializer")
                : List.of("CNTKTextFormatReader", "Cntk.Deserializers.TextFormat");
        List<String> binary = composite
                ? List.of("CNTKBinaryFormatDeserializer")
                : List.of("CNTKBinaryReader", "Cntk.Deserializers.Binary");
        if (type == null || text.stream().anyMatch(type::is)) {
            return true;
        }
        if (binary.stream().noneMatch(type::is)) {
            throw type.error("only " + binary.get(0) + " and " + text.get(0) + " are supported");
        }
        return false;
    }

    private CntkReader reader(Path file, boolean text) throws DataException {
        CntkReader result;
        try {
            result = text ? CntkReader.text(file, textOptions()) : withAliases(CntkReader.binary(file));
        } catch (IllegalArgumentException e) {
            throw source.error(String.valueOf(e.getMessage()));
        }
        ConfigValue precision = source.inherited("precision");
        if (precision != null) {
            if (!precision.is("float") && !precision.is("double")) {
                throw precision.error("must be float or double");
            }
            result = result.withPrecision(precision.is("float") ? ElementType.FLOAT32 : ElementType.FLOAT64);
        }
        ConfigValue traceLevel = source.inherited("traceLevel");
        if (traceLevel != null) {
            result = result.withTraceLevel((int) traceLevel.asCount(Integer.MAX_VALUE));
        }
        return withShuffle(result, text)
                .withKeepDataInMemory(flag(source, "keepDataInMemory", false))
                .withFrameMode((text || composite) && flag(reader, "frameMode", false));
    }

    private CtfOptions textOptions() throws DataException {
        ConfigBlock input = source.block("input");
        List<CtfStream> streams = new ArrayList<>();
        for (String name : input.keys()) {
            streams.add(stream(name, input.block(name)));
        }
        CtfOptions options = CtfOptions.of(streams.toArray(CtfStream[]::new))
                .withSkipSequenceIds(flag(source, "skipSequenceIds", false));
        ConfigValue maxErrors = source.inherited("maxErrors");
        if (maxErrors != null) {
            options = options.withMaxErrors(maxErrors.asCount(Long.MAX_VALUE));
        }
        ConfigValue chunkSize = source.inherited("chunkSizeInBytes");
        return chunkSize == null ? options : options.withChunkSizeInBytes(chunkSize.asCount(Long.MAX_VALUE));
    }

    private CntkReader withAliases(CntkReader binary) throws DataException {
        CntkReader result = binary;
        if (source.has("input")) {
            ConfigBlock input = source.block("input");
            for (String name : input.keys()) {
                result = result.withAlias(name, alias(name, input.block(name)));
            }
        }
        return result;
    }

    private CntkReader withShuffle(CntkReader plain, boolean text) throws DataException {
        ConfigValue randomize = reader.inherited("randomize");
        ConfigValue seed = reader.inherited("randomizationSeed");
        CntkReader result = plain.withRandomize(randomize == null || (!randomize.is("none") && randomize.asBoolean()))
                .withRandomizationSeed(seed == null ? 0 : seed.asUnsigned().longValue());
        ConfigValue window = reader.inherited("randomizationWindow");
        // The composite reader counts samples by default, except in the default window of a text file.
        boolean inSamples = flag(reader, "sampleBasedRandomizationWindow", composite && (window != null || !text));
        if (window == null) {
            return inSamples || (composite && !text) ? result.withRandomizationWindow(Extent.ALL) : result;
        }
        long amount = window.asCount(Long.MAX_VALUE);
        return amount == 0
                ? result.withRandomize(false)
                : result.withRandomizationWindow(inSamples ? Extent.samples(amount) : Extent.chunks(amount));
    }
}
