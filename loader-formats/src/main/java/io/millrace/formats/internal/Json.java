package io.millrace.formats.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The small JSON objects in a file's metadata, as maps of lists, maps, strings, numbers and bools. */
public final class Json {
    /** Stands for null. */
    private static final Object NULL = new Object();

    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    /** Returns an object's members; none if there is no object. Invalid JSON is an {@link IllegalArgumentException}. */
    public static Map<?, ?> parse(@Nullable String text) {
        try (JsonParser parser = FACTORY.createParser(Objects.requireNonNullElse(text, ""))) {
            return parser.nextToken() == JsonToken.START_OBJECT ? (Map<?, ?>) read(parser) : Map.of();
        } catch (IOException e) {
            throw new IllegalArgumentException("its metadata is no valid JSON", e);
        }
    }

    /** Returns an object as text, in which a number that JSON lacks is a string such as {@code "NaN"}. */
    public static String format(Map<String, Object> object) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(object, out);
        }
        return text.toString();
    }

    /** Returns the items of a list; none if the value is anything else. */
    public static List<?> items(@Nullable Object value) {
        return value instanceof List<?> list ? list : List.of();
    }

    private static Object read(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> members = new LinkedHashMap<>();
            for (String name; (name = parser.nextFieldName()) != null; ) {
                parser.nextToken();
                members.put(name, read(parser));
            }
            return members;
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return items;
        }
        return switch (parser.currentToken()) {
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_STRING -> parser.getText();
            default -> NULL;
        };
    }

    private static void write(Object value, JsonGenerator out) throws IOException {
        if (value instanceof Map<?, ?> members) {
            out.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                out.writeFieldName(String.valueOf(member.getKey()));
                write(member.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(item, out);
            }
            out.writeEndArray();
        } else {
            out.writeObject(value);
        }
    }
}
