package io.millrace.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import io.millrace.Tensor;
import io.millrace.Value;
import io.millrace.schema.ElementType;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a JSON value per line. Numbers are exact, and those that are not finite are strings. */
final class JsonLines implements Closeable {
    private final JsonGenerator json;

    /** Also escapes the control characters that JSON allows, since the reader may be a terminal. */
    private static final class Escapes extends CharacterEscapes {
        private static final long serialVersionUID = 1;
        private static final int DELETE = 0x7f;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[DELETE] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int c) {
            return Terminal.isControl(c) ? new SerializedString(Terminal.printable(Character.toString(c))) : null;
        }
    }

    JsonLines(OutputStream out) throws IOException {
        json = JsonFactory.builder()
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .build()
                .createGenerator(out)
                .setRootValueSeparator(null)
                .setCharacterEscapes(new Escapes());
    }

    /** Writes a line of maps, lists, numbers, strings, nulls, {@link Value}s and the flat elements of {@link Tensor}s. */
    void line(@Nullable Object content) throws IOException {
        write(content);
        json.writeRaw('\n');
    }

    /** Returns an object of names and values in turn, which keeps their order and can be added to. */
    static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return object;
    }

    @Override
    public void close() throws IOException {
        json.close();
    }

    private void write(@Nullable Object content) throws IOException {
        if (content instanceof Value value) {
            value(value);
        } else if (content instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName((String) entry.getKey());
                write(entry.getValue());
            }
            json.writeEndObject();
        } else if (content instanceof List<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                write(element);
            }
            json.writeEndArray();
        } else if (content instanceof long[] longs) {
            json.writeArray(longs, 0, longs.length);
        } else if (content instanceof Tensor tensor) {
            elements(tensor);
        } else {
            json.writeObject(content); // Without a codec, this takes just strings, numbers, booleans and null.
        }
    }

    private void value(Value value) throws IOException {
        if (value.column().isSparse()) {
            samples(value);
        } else {
            nested(value, 0, 0);
        }
    }

    /** Writes an axis that starts at element {@code first}, and returns the element after it. */
    private int nested(Value value, int axis, int first) throws IOException {
        if (axis == value.column().rank()) {
            element(value, first);
            return first + 1;
        }
        int next = first;
        json.writeStartArray();
        for (int left = value.size(axis); left > 0; left--) {
            next = nested(value, axis + 1, next);
        }
        json.writeEndArray();
        return next;
    }

    private void samples(Value value) throws IOException {
        json.writeStartArray();
        for (int sample = 0, first = 0; sample < value.size(0); sample++) {
            int end = first + value.sampleCount(sample);
            json.writeStartObject();
            json.writeArrayFieldStart("indices");
            for (int index = first; index < end; index++) {
                json.writeNumber(value.sparseIndex(index));
            }
            json.writeEndArray();
            json.writeArrayFieldStart("values");
            for (int index = first; index < end; index++) {
                element(value, index);
            }
            json.writeEndArray();
            json.writeEndObject();
            first = end;
        }
        json.writeEndArray();
    }

    private void element(Value value, int index) throws IOException {
        ElementType type = value.column().type();
        switch (type) {
            case TEXT -> json.writeString(value.getText(index));
            case BYTES -> json.writeBinary(value.getBytes(index));
            case BOOL -> json.writeBoolean(value.getLong(index) != 0);
            case FLOAT16, BFLOAT16, FLOAT32, FLOAT64 -> json.writeNumber(value.getDouble(index));
            default -> number(value.getNumber(index));
        }
    }

    private void elements(Tensor tensor) throws IOException {
        json.writeStartArray();
        for (int index = 0; index < tensor.count(); index++) {
            number(tensor.getNumber(index));
        }
        json.writeEndArray();
    }

    private void number(Number number) throws IOException {
        if (number instanceof Double real) {
            json.writeNumber(real);
        } else if (number instanceof BigInteger big) {
            json.writeNumber(big);
        } else {
            json.writeNumber(number.longValue());
        }
    }
}
