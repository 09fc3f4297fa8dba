package io.millrace.formats.cntk;

import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.RecordBlock;
import io.millrace.formats.internal.Import;
import io.millrace.formats.internal.StreamedFile;
import io.millrace.formats.internal.Task;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.RangeIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** Groups the lines of a CTF file into sequences by CNTK's rules, and writes them a block at a time. */
final class CtfImporter {
    private static final int BLOCK_VALUES = 1 << 16;

    private final Path file;
    private final CtfOptions options;
    private final Trace trace;
    private final CtfScanner text;
    private final ErrorBudget errors;
    private final CtfSamples[] streams;
    private final LongStream.Builder chunkStarts = LongStream.builder().add(0);
    // The stream with definesMBSize, whose samples give a sequence its length.
    private @Nullable CtfSamples defining;
    private boolean linePerSequence;
    private long chunkBytes;
    private long dropped;

    // The sequences of the current block.
    private final LongArrayList firstLines = new LongArrayList();
    private final IntArrayList lengths = new IntArrayList();

    // The current sequence.
    private long id;
    private long firstLine;
    private long firstByte;
    private long length;

    private CtfImporter(Path file, CtfOptions options, Schema schema, Trace trace, CtfScanner text) {
        this.file = file;
        this.options = options;
        this.trace = trace;
        this.text = text;
        errors = new ErrorBudget(file, options.maxErrors(), trace);
        streams = new CtfSamples[options.streams().size()];
        for (int index = 0; index < streams.length; index++) {
            streams[index] = new CtfSamples(
                    options.streams().get(index), schema.column(index).type());
            if (streams[index].definition().definesLength()) {
                defining = streams[index];
            }
        }
    }

    /**
     * Imports a file with a column of {@code schema} for each stream. The result has CNTK's chunks, unless it is
     * {@linkplain ReadOptions#withOutput made as an output}.
     */
    static Dataset run(Path file, CtfOptions options, Schema schema, ReadOptions reading, Trace trace)
            throws IOException {
        try (StreamedFile in = StreamedFile.open(file)) {
            Task task = new Task(reading.progress(), "Importing", file, Files.size(file));
            CtfScanner text = new CtfScanner(in, task);
            CtfImporter importer = new CtfImporter(file, options, schema, trace, text);
            Dataset imported = Import.withinHeap(
                    file, "split the sequences", () -> Format.imported(file, schema, reading, importer::writeAll));
            task.finish();
            if (reading.hasOutput()) {
                return imported;
            }
            long[] starts = importer.chunkStarts.add(imported.size()).build().toArray();
            return Format.inChunks(imported, RangeIndex.of(starts));
        }
    }

    private void writeAll(DatasetWriter writer) throws IOException {
        start();
        long firstUnread = text.line();
        while (text.peek() != CtfScanner.END) {
            long lineStart = text.position();
            boolean hasId = CtfScanner.isDigit(text.peek());
            if (!hasId && CtfScanner.endsLine(text.skipBlanks())) {
                text.endLine(); // A blank line is an error only once more follows: at the end it can hide nothing.
                continue;
            }
            for (; firstUnread < text.line(); firstUnread++) {
                if (linePerSequence) {
                    beginSequence(writer, firstUnread, lineStart);
                }
                countLine(firstUnread, 0, false);
            }
            if (startsSequence(hasId)) {
                beginSequence(writer, text.line(), lineStart);
            }
            parseFields();
            text.endLine();
            firstUnread = text.line();
        }
        endSequence(writer, text.position());
        writeBlock(writer);
        summarize(writer.size());
    }

    /** Moves to the first line with content, which decides whether ids count. */
    private void start() throws IOException {
        if (text.peek(0) == 0xef && text.peek(1) == 0xbb && text.peek(2) == 0xbf) {
            text.skip(3);
        }
        while (text.skipBlanks() == '\n') {
            text.endLine();
        }
        int first = text.peek();
        if (first == CtfScanner.END) {
            throw new DataException(file + " is blank, so it holds no sequence");
        }
        if (first != '|' && !CtfScanner.isDigit(first)) {
            throw errors.fatal(
                    text.line(),
                    "CTF starts with a numeric sequence id or with |, not with " + text.quoteNext()
                            + "; it must be uncompressed ASCII or UTF-8 text, with no heading");
        }
        linePerSequence = options.skipSequenceIds() || first == '|';
    }

    /** Takes the line's id, if it has one. */
    private boolean startsSequence(boolean hasId) throws IOException {
        if (!hasId || linePerSequence) {
            text.skip(hasId ? text.digitCount() : 0);
            return linePerSequence;
        }
        long previous = id;
        try {
            id = text.takeUnsigned(text.digitCount());
        } catch (NumberFormatException e) {
            throw errors.fatal(
                    text.line(), "the id " + text.quoteNext() + " passes 64 bits; number the sequences anew");
        }
        return id != previous || firstLine == 0;
    }

    private void parseFields() throws IOException {
        int samples = 0;
        boolean namesDefining = false;
        while (!CtfScanner.endsLine(text.skipBlanks())) {
            CtfSamples stream = takeAlias();
            if (stream != null) {
                namesDefining |= stream.definition().definesLength();
                samples += parseSample(stream) ? 1 : 0;
            } else {
                text.skipField();
            }
        }
        countLine(text.line(), samples, namesDefining);
    }

    /** Takes a field's bar and alias, and returns its stream: none for a comment, an unlisted stream or an error. */
    private @Nullable CtfSamples takeAlias() throws IOException {
        if (text.peek() != '|') {
            String hint = CtfScanner.isDigit(text.peek()) ? " (an id must start its line, and only LF ends one)" : "";
            error(text.line(), "there is " + text.quoteNext() + " where | belongs" + hint);
            return null;
        }
        text.skip(1);
        int aliasLength = text.aliasLength();
        if (aliasLength == 0) {
            error(text.line(), "a | is not directly followed by a stream's name");
        }
        for (CtfSamples stream : streams) {
            if (stream.isNamedBy(text, aliasLength)) {
                text.skip(aliasLength);
                return stream;
            }
        }
        return null;
    }

    private boolean parseSample(CtfSamples stream) throws IOException {
        String fault;
        try {
            fault = stream.parse(text);
        } catch (IllegalArgumentException e) {
            throw errors.fatal(text.line(), String.valueOf(e.getMessage()));
        }
        if (fault != null) {
            error(text.line(), fault);
            text.skipField();
        }
        return fault == null;
    }

    private void countLine(long line, int samples, boolean namesDefining) throws DataException {
        length += defining == null || namesDefining ? 1 : 0;
        if (samples == 0) {
            error(line, "the line has no sample of " + aliases());
        }
    }

    private void error(long line, String fault) throws DataException {
        errors.note(line, fault);
        if (defining == null) {
            errors.charge();
        }
    }

    private void beginSequence(DatasetWriter writer, long line, long position) throws IOException {
        if (firstLine > 0) {
            endSequence(writer, position);
        }
        firstLine = line;
        firstByte = position;
        length = 0;
    }

    private void endSequence(DatasetWriter writer, long endByte) throws IOException {
        if (length == 0) {
            errors.forgive();
            dropped++;
            Arrays.stream(streams).forEach(CtfSamples::dropSequence);
            return;
        }
        checkSequence();
        if (chunkBytes > 0 && endByte - firstByte > options.chunkSizeInBytes() - chunkBytes) {
            chunkStarts.add(writer.size() + lengths.size());
            chunkBytes = 0;
        }
        chunkBytes += endByte - firstByte;
        firstLines.addLong(firstLine);
        lengths.addInt((int) Math.min(length, Integer.MAX_VALUE));
        long values = 0;
        for (CtfSamples stream : streams) {
            values += stream.endSequence();
        }
        if (values >= BLOCK_VALUES) {
            writeBlock(writer);
        }
    }

    private void writeBlock(DatasetWriter writer) throws IOException {
        RecordBlock block = new RecordBlock(lengths.size()).putNominalLengths(lengths.toIntArray());
        for (CtfSamples stream : streams) {
            block.put(
                    stream.definition().name(),
                    stream.takeBlock((sequence, fault) ->
                            errors.fatal(firstLines.getLong(sequence), "the sequence that starts here " + fault)));
        }
        try {
            writer.append(block);
        } catch (IllegalArgumentException e) { // Only the last sequence can be too large.
            throw errors.fatal(firstLine, "the sequence that starts here is " + e.getMessage());
        }
        firstLines.clear();
        lengths.clear();
    }

    private void checkSequence() throws DataException {
        errors.charge();
        int longest = 0;
        for (CtfSamples stream : streams) {
            if (stream.count() == 0) {
                throw errors.fatal(
                        firstLine,
                        "the sequence that starts here has no sample of |"
                                + stream.definition().alias() + "; add one, or correct the alias of stream \""
                                + stream.definition().name() + "\"");
            }
            longest = Math.max(longest, stream.count());
        }
        int samples = defining == null ? longest : defining.count();
        if (samples != length) {
            errors.note(
                    firstLine,
                    "the sequence that starts here is " + samples + " samples long but takes " + length + " lines"
                            + (samples > length
                                    ? " (a line may give a stream one sample, and only LF ends it)"
                                    : " (a label on a line of its own needs definesMBSize)"));
            errors.charge();
        }
    }

    private void summarize(long sequences) throws DataException {
        errors.summarize();
        if (defining != null && dropped > 0) {
            String why = " has a sample of |" + defining.definition().alias() + ", which has definesMBSize";
            if (sequences == 0) {
                throw new DataException(file + ": no sequence" + why + "; correct its alias");
            }
            trace.warn(file + ": " + dropped + " sequences were left out, since none of them" + why);
        }
        for (CtfSamples stream : streams) {
            if (stream.shortSamples() > 0) {
                trace.warn(file + ": " + stream.shortSamples() + " samples of stream \""
                        + stream.definition().name()
                        + "\" have fewer values than its dim of "
                        + stream.definition().dimension()
                        + ", and were filled with zeros");
            }
        }
    }

    private String aliases() {
        return options.streams().stream().map(stream -> "|" + stream.alias()).collect(Collectors.joining(" or "));
    }
}
