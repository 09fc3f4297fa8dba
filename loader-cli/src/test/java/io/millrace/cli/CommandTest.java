package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.DatasetWriter;
import io.millrace.WriteOptions;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this JVM, on files in a temporary folder. */
abstract class CommandTest {
    @TempDir
    Path folder;

    /** What a command did. */
    record Result(int status, String out, String err) {
        List<String> lines() {
            assertThat(err).isEmpty();
            assertThat(status).isZero();
            return out.lines().toList();
        }

        List<Object> json() {
            return lines().stream().map(CommandTest::parse).toList();
        }

        /** Returns the value at a path of keys, from each line. */
        List<Object> each(String... keys) {
            return json().stream().map(line -> at(line, keys)).toList();
        }

        void fails(int expected, String... evidence) {
            assertThat(err).startsWith("millrace: ").contains(evidence).hasLineCount(1);
            assertThat(status).isEqualTo(expected);
        }
    }

    /** Flattens arguments that are arrays. */
    static Result run(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(new Terminal(out, err, false), words(arguments).toArray(String[]::new));
        return new Result(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    static Stream<String> words(Object... arguments) {
        return Stream.of(arguments)
                .flatMap(argument -> argument instanceof Object[] many ? words(many) : Stream.of(argument.toString()));
    }

    static Object at(Object json, String... keys) {
        Object found = json;
        for (String key : keys) {
            found = ((Map<?, ?>) found).get(key);
        }
        return found;
    }

    /** Reads JSON, in which single quotes stand for double ones if it has none of those. */
    static Object parse(String text) {
        try (JsonParser parser = new JsonFactory().createParser(text.contains("\"") ? text : text.replace('\'', '"'))) {
            parser.nextToken();
            return read(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path write(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    /** Writes small chunks of records whose id is n, whose label is n mod 3, and whose tokens are 1 to n mod 4. */
    Path numbered(String name, int records) throws IOException {
        Schema schema = Schema.of(
                Column.of("id", ElementType.INT32),
                Column.of("label", ElementType.UINT8),
                Column.of("tokens", ElementType.INT32, Column.VARIABLE));
        Path path = folder.resolve(name);
        try (DatasetWriter writer =
                DatasetWriter.create(path, schema, WriteOptions.defaults().withChunkBytes(4096))) {
            for (int id = 0; id < records; id++) {
                writer.column("id").put(id);
                writer.column("label").put(id % 3);
                writer.column("tokens").put(IntStream.rangeClosed(1, id % 4).toArray());
                writer.endRecord();
            }
            writer.commit();
        }
        return path;
    }

    private static Object read(JsonParser parser) throws IOException {
        switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, Object> object = new LinkedHashMap<>();
                for (String name; (name = parser.nextFieldName()) != null; ) {
                    parser.nextToken();
                    object.put(name, read(parser));
                }
                return object;
            }
            case START_ARRAY -> {
                List<Object> array = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(parser));
                }
                return array;
            }
            case VALUE_NULL -> {
                return null;
            }
            default -> {
                return parser.currentToken().isNumeric() ? parser.getNumberValue() : parser.getText();
            }
        }
    }
}
