package io.millrace.formats.internal.ipc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node of an Arrow schema.
 *
 * @param name its name, which may be empty or repeated
 * @param type the type of its values, also if a dictionary holds them
 * @param children the fields of a struct, or the one of a list
 * @param metadata what its writer noted
 * @param dictionary how its values are looked up, if they are
 */
public record ArrowField(
        String name,
        ArrowType type,
        List<ArrowField> children,
        Map<String, String> metadata,
        @Nullable Dictionary dictionary) {
    public static final String EXTENSION_NAME = "ARROW:extension:name";
    public static final String EXTENSION_METADATA = "ARROW:extension:metadata";

    /** The dictionary that holds a field's values, and the type of the indices that stand for them. */
    public record Dictionary(long id, ArrowType indices) {}

    public static ArrowField of(String name, ArrowType type, ArrowField... children) {
        return new ArrowField(name, type, List.of(children), Map.of(), null);
    }

    /** Returns a field of the same name whose values are lists of this one's. */
    public ArrowField within(ArrowType list) {
        return of(name, list, new ArrowField("item", type, children, metadata, dictionary));
    }

    public ArrowField withMetadata(String key, String value) {
        Map<String, String> all = new LinkedHashMap<>(metadata);
        all.put(key, value);
        return new ArrowField(name, type, children, all, dictionary);
    }

    public ArrowField child(int index) {
        return children.get(index);
    }

    /** Returns the field of the values in its dictionary. */
    public ArrowField decoded() {
        return new ArrowField(name, type, children, metadata, null);
    }

    /** Returns the name of its extension type, or an empty one. */
    public String extension() {
        return metadata.getOrDefault(EXTENSION_NAME, "");
    }
}
