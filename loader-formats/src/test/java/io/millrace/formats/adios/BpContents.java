package io.millrace.formats.adios;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.formats.Contents;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A BP file's values as plain lists and maps, and the same from JSON, for comparing. */
final class BpContents {
    private BpContents() {}

    /** Returns a variable's steps, or the blocks of a local array. */
    static List<Object> values(BpVariable variable) throws IOException {
        return Contents.column(variable.read(), variable.name());
    }

    /** Returns the values of each block, or none if they cannot be decoded. */
    static List<Object> blocks(BpVariable variable) throws IOException {
        return variable.refusal().isPresent()
                ? List.of()
                : Contents.column(variable.readBlocks(variable.blocks()), variable.name());
    }

    /** Returns all that a file tells of its variables and attributes. */
    static Map<String, Object> of(Path path) throws IOException {
        try (BpFile file = BpFile.open(path)) {
            Map<String, Object> contents = new TreeMap<>();
            for (BpVariable variable : file.variables()) {
                List<String> places = variable.blocks().stream()
                        .map(block -> Arrays.toString(block.start()))
                        .toList();
                List<Integer> steps = IntStream.range(0, variable.stepCount())
                        .mapToObj(variable::fileStep)
                        .toList();
                contents.put(
                        variable.name(),
                        List.of(
                                variable.type(),
                                variable.kind(),
                                steps,
                                variable.statistics(),
                                places,
                                blocks(variable)));
            }
            file.attributes().forEach((name, attribute) -> contents.put("@" + name, attribute));
            return contents;
        }
    }

    /** Reads an object, in which the names of non-finite numbers stand for those. */
    static Map<String, Object> json(Path path) throws IOException {
        try (JsonParser parser = new JsonFactory().createParser(path.toFile())) {
            parser.nextToken();
            return object(value(parser));
        }
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> object(Object value) {
        return (Map<String, Object>) value;
    }

    private static Object value(JsonParser parser) throws IOException {
        switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, Object> object = new LinkedHashMap<>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String name = parser.currentName();
                    parser.nextToken();
                    object.put(name, value(parser));
                }
                return object;
            }
            case START_ARRAY -> {
                List<Object> list = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    list.add(value(parser));
                }
                return list;
            }
            case VALUE_NUMBER_INT -> {
                BigInteger number = parser.getBigIntegerValue();
                return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
            }
            case VALUE_NUMBER_FLOAT -> {
                return parser.getDoubleValue();
            }
            default -> {
                return parser.getText().matches("NaN|-?Infinity") ? Double.valueOf(parser.getText()) : parser.getText();
            }
        }
    }
}
