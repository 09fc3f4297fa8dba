package io.millrace.formats.adios;

import io.millrace.schema.Attribute;
import java.util.List;
import java.util.stream.Stream;

/**
 * An attribute of a BP file. One that belongs to a variable {@code x} is named {@code x/...}.
 *
 * @param type the type of the value, or of each of its elements
 * @param value a {@code String}, a {@code Double}, a {@code Long} (a {@code BigInteger} past its range), for a complex
 *     number a list of its two parts, or a list of any of these
 */
public record BpAttribute(BpType type, Object value) {
    /** Returns it as a dataset's attribute, in which the parts of complex numbers follow each other in one list. */
    Attribute flattened() {
        if (type.isComplex() && value instanceof List<?> list) {
            return new Attribute(
                    type.elementType(),
                    list.stream()
                            .<Object>flatMap(
                                    element -> element instanceof List<?> parts ? parts.stream() : Stream.of(element))
                            .toList());
        }
        return new Attribute(type.elementType(), value);
    }
}
