package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.Dataset;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The expected values that lie beside conformance files. */
public final class ExpectedJson {
    private ExpectedJson() {}

    /** Lists the files of a folder whose names end in a certain way. There must be some. */
    public static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            List<Path> files = all.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
            assertThat(files).isNotEmpty();
            return files;
        }
    }

    /** Asserts that a dataset has, bit for bit, the values that are expected of a file. */
    public static void assertValues(Dataset data, Path file) throws IOException {
        Path plain = Path.of(file + ".expected.jsonl");
        List<Object> expected = read(Files.exists(plain) ? plain : Path.of(plain + ".gz"));
        List<Map<String, Object>> actual = Contents.records(data);
        assertThat(actual).as("%s", file).hasSameSizeAs(expected);
        for (int id = 0; id < actual.size(); id++) {
            Map<Object, Object> record = new HashMap<>();
            ((Map<?, ?>) expected.get(id))
                    .forEach((name, value) -> record.put(
                            name,
                            narrow(value, data.schema().column((String) name).type())));
            assertThat((Object) actual.get(id)).as("record %d of %s", id, file).isEqualTo(record);
        }
    }

    /** Returns a file's JSON values as maps, lists, strings, booleans and doubles. */
    public static List<Object> read(Path file) throws IOException {
        try (InputStream raw = Files.newInputStream(file);
                JsonParser json = new JsonFactory()
                        .createParser(file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw)) {
            List<Object> values = new ArrayList<>();
            while (json.nextToken() != null) {
                values.add(value(json));
            }
            return values;
        }
    }

    private static Object value(JsonParser json) throws IOException {
        if (json.isExpectedStartArrayToken()) {
            List<Object> list = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                list.add(value(json));
            }
            return list;
        }
        if (json.isExpectedStartObjectToken()) {
            Map<String, Object> map = new HashMap<>();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                json.nextToken();
                map.put(key, value(json));
            }
            return map;
        }
        if (json.currentToken().isNumeric()) {
            return Double.valueOf(json.getText());
        }
        return json.currentToken().isBoolean() ? json.getBooleanValue() : json.getText();
    }

    private static Object narrow(Object value, ElementType type) {
        if (value instanceof List<?> list) {
            return list.stream().map(element -> narrow(element, type)).toList();
        }
        if (value instanceof Map<?, ?> sample) {
            Map<Object, Object> narrowed = new HashMap<>();
            sample.forEach(
                    (key, part) -> narrowed.put(key, narrow(part, key.equals("indices") ? ElementType.INT32 : type)));
            return narrowed;
        }
        double number = (Double) value;
        if (type.isInteger()) {
            return (long) number;
        }
        return type == ElementType.FLOAT32 ? (double) (float) number : number;
    }
}
