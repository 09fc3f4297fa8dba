package io.millrace.formats.internal.table;

import io.millrace.ImageImporter;
import io.millrace.formats.internal.Json;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Hugging Face's datasets library says of a file's columns, in the metadata of Parquet and Arrow files alike. */
public final class HuggingFace {
    /** The key of the metadata, whose value is JSON. */
    public static final String KEY = "huggingface";

    private static final String BYTES_MEMBER = ".bytes";

    private final Map<String, List<String>> classes = new HashMap<>();
    private final Set<String> images = new HashSet<>();

    /** Reads the metadata, if there is any, or throws {@link IllegalArgumentException}. */
    public HuggingFace(@Nullable String metadata) {
        if (metadata != null && Json.parse(metadata).get("info") instanceof Map<?, ?> info) {
            add("", info.get("features"));
        }
    }

    /** Returns what a column of some type is called. The member of an image that holds its file takes the image's name. */
    public String name(String column, ElementType type) {
        String owner = column.substring(0, Math.max(0, column.lastIndexOf('.')));
        return images.contains(owner) && column.endsWith(BYTES_MEMBER) && type == ElementType.BYTES ? owner : column;
    }

    /** Returns a column with its class names, or as an image. */
    public Column apply(Column column) {
        String name = name(column.name(), column.type());
        if (!name.equals(column.name())) {
            return column.withName(name).withAttribute(ImageImporter.MEDIA, Attribute.of("image"));
        }
        List<String> names = classes.get(name);
        return names != null && column.type().isInteger() ? column.withClasses(names) : column;
    }

    Set<String> images() {
        return images;
    }

    private void add(String name, @Nullable Object feature) {
        if (feature instanceof List<?> list) {
            list.forEach(element -> add(name, element));
        } else if (feature instanceof Map<?, ?> members && members.get("_type") instanceof String type) {
            if (type.equals("ClassLabel") && members.get("names") instanceof List<?> names) {
                classes.put(name, names.stream().map(String::valueOf).toList());
            } else if (type.equals("Image")) {
                images.add(name);
            }
            add(name, members.get("feature"));
        } else if (feature instanceof Map<?, ?> members) {
            members.forEach((key, member) -> add(name.isEmpty() ? String.valueOf(key) : name + "." + key, member));
        }
    }
}
