package io.millrace.formats.jsonl;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.TextFile;
import io.millrace.schema.Remedy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;

/** Finds the records in a file that is one JSON object: in a list under one of its keys, or by columns as pandas writes. */
final class Document {
    private static final Set<String> LINE_EXTENSIONS = Set.of("jsonl", "ndjson");

    /**
     * Text that stands at the first record, or at an array of them.
     *
     * @param line the line that it stands on
     * @param isMember whether more of the document follows that array
     */
    record Records(TextFile text, long line, boolean isMember) {}

    private Document() {}

    static Records open(Request request) throws IOException {
        Optional<String> field = request.setting("field");
        String orient = request.setting("orient").orElse("");
        if (!List.of("", "records", "columns").contains(orient) || (field.isPresent() && orient.equals("columns"))) {
            throw request.badSetting("orient", "records, or without the setting field, columns");
        }
        long skipped = 0;
        long line = 1;
        byte[] rows = null;
        if (field.isPresent()
                || orient.equals("columns")
                || (orient.isEmpty()
                        && !request.isAmongOthers()
                        && !LINE_EXTENSIONS.contains(TextFile.extension(request.path())))) {
            try (TextFile file = TextFile.open(request);
                    JsonParser json = JsonReader.JSON.createParser(file)) {
                boolean object = json.nextToken() == JsonToken.START_OBJECT;
                if (field.isPresent()) {
                    JsonLocation list = find(json, field.get(), request);
                    skipped = list.getByteOffset();
                    line = list.getLineNr();
                } else if (orient.equals("columns")) {
                    rows = byRows(json, request);
                } else if (object) {
                    refuseWrapper(json, request);
                }
            } catch (JsonProcessingException e) {
                if (field.isPresent() || !orient.isEmpty()) {
                    throw request.fault(JsonReader.explain(e));
                }
            }
        }
        TextFile file = TextFile.open(request);
        try {
            IOUtils.skipFully(file, skipped);
        } catch (IOException e) {
            file.close();
            throw e;
        }
        return new Records(rows == null ? file : file.replacedBy(rows), line, field.isPresent());
    }

    private static JsonLocation find(JsonParser json, String field, Request request) throws IOException {
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            if (json.nextToken() == JsonToken.START_ARRAY && key.equals(field)) {
                return json.currentTokenLocation();
            }
            json.skipChildren();
        }
        throw request.badSetting("field", "a key of the outermost object that holds a list");
    }

    /** Refuses a lone object that may be a whole table as well as one record. */
    private static void refuseWrapper(JsonParser json, Request request) throws IOException {
        String list = null;
        int members = 0;
        int columns = 0;
        Set<String> firstKeys = new HashSet<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName(), members++) {
            JsonToken value = json.nextToken();
            if (value.isStructStart()) {
                JsonStreamContext outer = json.getParsingContext().getParent();
                JsonToken first = json.nextToken();
                list = list == null && first == JsonToken.START_OBJECT ? key : list;
                if (first == JsonToken.FIELD_NAME) {
                    columns++;
                    firstKeys.add(json.currentName());
                }
                while (!outer.equals(json.getParsingContext())) {
                    json.nextToken();
                }
            }
        }
        boolean byColumns = columns == members && firstKeys.size() == 1;
        if ((list != null || byColumns) && json.nextToken() == null) {
            throw request.fault("it is one object, which may be one record or hold many; give the setting "
                            + (list != null
                                    ? "field=" + list + " for the records in that list"
                                    : "orient=columns for a table as pandas writes it")
                            + ", or orient=records for one record")
                    .proposing(Remedy.GIVE_SETTING);
        }
    }

    /** Turns an object of columns, each an object of values by row, into JSON Lines. */
    private static byte[] byRows(JsonParser json, Request request) throws IOException {
        Map<String, StringJoiner> rows = new LinkedHashMap<>();
        for (String column = json.nextFieldName(); column != null; column = json.nextFieldName()) {
            String key = '"' + new String(JsonStringEncoder.getInstance().quoteAsString(column)) + "\":";
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw request.fault("its member " + Request.quote(column) + " is no object of values by row");
            }
            for (String row = json.nextFieldName(); row != null; row = json.nextFieldName()) {
                json.nextToken();
                rows.computeIfAbsent(row, name -> new StringJoiner(",", "{", "}\n"))
                        .add(key + JsonReader.asText(json));
            }
        }
        if (json.nextToken() != null) {
            throw request.fault("it has more than the one object that the setting orient=columns takes");
        }
        return rows.values().stream()
                .map(StringJoiner::toString)
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
    }
}
