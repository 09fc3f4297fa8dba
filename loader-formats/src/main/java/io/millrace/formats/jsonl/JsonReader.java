package io.millrace.formats.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.millrace.formats.internal.table.Bytes;
import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.TextFile;
import io.millrace.formats.internal.table.TextPieces;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.schema.Remedy;
import io.millrace.source.Utf8;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses one piece of a file of JSON objects. The key b of an object under a is the column a.b. */
final class JsonReader {
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.RECORD_BYTES)
                    .build())
            .build();

    private final Request request;
    private final CellBlock block;
    private final Consumer<String> names;
    private final CharsetEncoder encoder = StandardCharsets.UTF_8.newEncoder();
    private final Utf8 utf8 = new Utf8();
    private final List<String> added = new ArrayList<>();
    private ByteBuffer encoded = ByteBuffer.allocate(0);
    private Key root = new Key("", "");
    private int keys;
    private long line;

    /** A path of keys from the record. Looking up a member builds no name. */
    private static final class Key {
        final SerializedString own;
        final String name;
        final Map<String, Key> members = new HashMap<>();

        // What came first within it, and next after it, last time. Most records repeat that.
        @Nullable
        Key first;

        @Nullable
        Key next;

        boolean resolved;
        boolean asJson;

        /** Null if it is left out. */
        @Nullable
        Cells cells;

        Key(String own, String name) {
            this.own = new SerializedString(own);
            this.name = name;
        }
    }

    /** A record that is valid JSON, or was so far, and cannot be read. */
    private static final class BadRecord extends IOException {
        private static final long serialVersionUID = 1;

        final DataException error;

        BadRecord(DataException error) {
            this.error = error;
        }
    }

    /** Tells {@code names} of each column that it finds, taken or not. */
    JsonReader(Request request, CellBlock block, Consumer<String> names) {
        this.request = request;
        this.block = block;
        this.names = names;
    }

    /** Words a parser's complaint. Its advice on its own features and sources means nothing to our users. */
    static String explain(JsonProcessingException e) {
        return "it is not valid JSON: "
                + e.getOriginalMessage().replaceFirst("(?s)(: maybe a| \\(for \\w+ starting at|: enable).*", "");
    }

    /** Returns the value at the current token as JSON, with its numbers as they were written. */
    static String asText(JsonParser parser) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
                if (token.isNumeric()) {
                    copy.writeNumber(parser.getText());
                } else {
                    copy.copyCurrentEvent(parser);
                }
                if (copy.getOutputContext().inRoot()) {
                    break;
                }
            }
        }
        return text.toString();
    }

    /** Takes whether the records stand {@code byLines}, so that parsing can start afresh after one that is no JSON. */
    void read(TextPieces.Piece piece, boolean byLines) throws IOException {
        long firstLine = piece.firstLine();
        int invalid = utf8.firstInvalid(ByteBuffer.wrap(piece.bytes()), 0, piece.length());
        for (int from = 0; from < piece.length(); ) {
            int start = from;
            try (JsonParser parser = JSON.createParser(piece.bytes(), from, piece.length() - from)) {
                try {
                    for (start = -1; parser.nextToken() != null; start = -1) {
                        JsonLocation place = parser.currentTokenLocation();
                        start = from + (int) place.getByteOffset();
                        line = firstLine + place.getLineNr() - 1;
                        readRecord(parser);
                        if (invalid != Utf8.VALID
                                && invalid < from + parser.currentLocation().getByteOffset()) {
                            throw new BadRecord(notUtf8());
                        }
                        block.endRow(line);
                    }
                    return;
                } catch (JsonProcessingException | BadRecord e) {
                    int reached = Math.min(
                            piece.length(),
                            from + (int) parser.currentLocation().getByteOffset());
                    if (start < 0) {
                        start = Math.max(from, Bytes.lastLineEnd(piece.bytes(), from, Math.max(from, reached - 1)));
                        line = firstLine + Bytes.lines(piece.bytes(), from, start);
                    }
                    int end = byLines ? afterRecord(piece, start) : reached;
                    DataException error = invalid != Utf8.VALID && invalid < end ? notUtf8() : error(e);
                    if (!byLines) {
                        throw error;
                    }
                    endBadRow(error);
                    firstLine = line + Bytes.lines(piece.bytes(), start, end);
                    from = end;
                    invalid = invalid == Utf8.VALID || invalid >= end
                            ? invalid
                            : utf8.firstInvalid(ByteBuffer.wrap(piece.bytes()), end, piece.length());
                }
            }
        }
    }

    /** Returns the first line after a record's start that is neither indented nor its closing brace. */
    private static int afterRecord(TextPieces.Piece piece, int start) {
        int indent = start - Bytes.lastLineEnd(piece.bytes(), 0, start);
        int next = Bytes.nextLine(piece.bytes(), start, piece.length());
        for (; next < piece.length(); next = Bytes.nextLine(piece.bytes(), next, piece.length())) {
            int first = next;
            while (first < piece.length() - 1 && (piece.bytes()[first] == ' ' || piece.bytes()[first] == '\t')) {
                first++;
            }
            if (first - next <= indent && piece.bytes()[first] != '}') {
                break;
            }
        }
        return next;
    }

    private DataException error(IOException failure) {
        if (failure instanceof BadRecord bad) {
            return bad.error;
        }
        return request.fault(
                line,
                failure instanceof JsonEOFException
                        ? "the record is never closed; it looks cut short, so copy the file again"
                        : explain((JsonProcessingException) failure));
    }

    private DataException notUtf8() {
        return request.fault(line, TextFile.NOT_UTF_8).proposing(Remedy.GIVE_SETTING);
    }

    /** The columns that only this record has go with it. */
    private void endBadRow(DataException error) {
        if (!added.isEmpty()) {
            added.forEach(block::remove);
            added.clear();
            root = new Key("", "");
            keys = 0;
        }
        block.dropBadRow(line, error);
    }

    private void readRecord(JsonParser parser) throws IOException {
        added.clear();
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw new BadRecord(request.fault(
                    line,
                    "found " + Request.quote(parser.getText())
                            + " where a record should start; write each as an object, such as {\"x\": [1, 2]}"));
        }
        readObject(parser, root);
    }

    private void readObject(JsonParser parser, Key object) throws IOException {
        for (Key before = null, key; (key = nextKey(parser, object, before)) != null; before = key) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_OBJECT) {
                readObject(parser, key);
                continue;
            }
            Cells cells = key.resolved ? key.cells : resolve(key);
            if (cells == null) {
                parser.skipChildren();
                continue;
            }
            try {
                if (cells.rows() > block.rows()) {
                    throw new UnfitException("the record gives it twice");
                }
                cells.padTo(block.rows());
                readValue(parser, token, cells, key.asJson);
            } catch (UnfitException e) {
                throw new BadRecord(request.unfit(line, key.name, e.reason()));
            }
        }
    }

    /** Moves to an object's next key, or returns null at its end. */
    private @Nullable Key nextKey(JsonParser parser, Key object, @Nullable Key before) throws IOException {
        Key expected = before == null ? object.first : before.next;
        if (expected == null ? parser.nextToken() == JsonToken.END_OBJECT : parser.nextFieldName(expected.own)) {
            return expected;
        }
        if (parser.hasToken(JsonToken.END_OBJECT)) {
            return null;
        }
        String own = parser.currentName();
        Key key = object.members.get(own);
        if (key == null) {
            if (!encoder.reset().canEncode(own)) {
                throw new BadRecord(request.fault(line, "a key has half of a surrogate pair, which UTF-8 cannot hold"));
            }
            key = new Key(own, object.equals(root) ? own : object.name + "." + own);
            request.checkLimits(++keys, key.name);
            object.members.put(own, key);
        }
        if (before == null) {
            object.first = key;
        } else {
            before.next = key;
        }
        return key;
    }

    private @Nullable Cells resolve(Key key) {
        key.resolved = true;
        names.accept(key.name);
        if (request.takes(key.name)) {
            key.asJson = request.fallsBack(key.name);
            if (!block.has(key.name)) {
                added.add(key.name);
            }
            key.cells = block.column(key.asJson ? Heading.json(key.name) : Heading.inferred(key.name));
        }
        return key.cells;
    }

    /** Takes whether a list's elements are kept {@code asJson}, as an object always is. */
    private void readValue(JsonParser parser, JsonToken token, Cells cells, boolean asJson) throws IOException {
        switch (token) {
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
                char[] digits = parser.getTextCharacters();
                int offset = parser.getTextOffset();
                cells.addLiteral(digits, offset, offset + parser.getTextLength());
            }
            case START_ARRAY -> {
                cells.beginList();
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    if (asJson || next == JsonToken.START_OBJECT) {
                        addString(CharBuffer.wrap(asText(parser).toCharArray()), cells);
                    } else {
                        readValue(parser, next, cells, false);
                    }
                }
                cells.endList();
            }
            case VALUE_NULL -> cells.addMissing();
            case VALUE_TRUE, VALUE_FALSE -> cells.addBool(token == JsonToken.VALUE_TRUE);
            default ->
                addString(
                        CharBuffer.wrap(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength()),
                        cells);
        }
    }

    private void addString(CharBuffer chars, Cells cells) {
        long most = 3L * chars.remaining();
        if (encoded.capacity() < most) {
            encoded = ByteBuffer.allocate((int) Math.min(2 * most, Limits.RECORD_BYTES));
        }
        if (!encoder.reset().encode(chars, encoded.clear(), true).isUnderflow()) {
            throw new UnfitException("the text has half of a surrogate pair, which UTF-8 cannot hold");
        }
        cells.addString(encoded.array(), 0, encoded.position());
    }
}
