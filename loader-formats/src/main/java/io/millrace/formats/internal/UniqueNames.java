package io.millrace.formats.internal;

import java.util.HashMap;
import java.util.Map;

/** Names the columns of a file that may use a label twice: a second {@code x} becomes {@code x#2}. */
public final class UniqueNames {
    private final Map<String, Integer> uses = new HashMap<>();

    public String next(String label) {
        int use = uses.merge(label, 1, Integer::sum);
        String name = label;
        while (use > 1) {
            name = label + "#" + use;
            use = uses.putIfAbsent(name, 1) == null ? 1 : uses.merge(label, 1, Integer::sum);
        }
        return name;
    }
}
