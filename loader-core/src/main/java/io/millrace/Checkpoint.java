package io.millrace;

import io.millrace.internal.plan.Place;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a run has got to: a few numbers, and a description of its data and of the options that decide its batches.
 * Every rank has the same one, and it resumes under any world size and thread count. Immutable.
 *
 * @see Loader#checkpoint()
 * @see LoaderBuilder#resume(Checkpoint)
 */
public final class Checkpoint {
    static final String SHARDS = "shards";

    private static final String KIND = "checkpoint";
    private static final String SEPARATOR = ": ";

    private final Place place;
    private final Map<String, String> setup;

    Checkpoint(Place place, Map<String, String> setup) {
        this.place = place;
        this.setup = setup;
    }

    /** Reads what {@link #toString} wrote, or throws {@link IllegalArgumentException}. */
    public static Checkpoint parse(String text) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (String line : SavedText.parse(KIND, text)) {
            String[] entry = line.split(SEPARATOR, 2);
            entries.put(entry[0], entry[entry.length - 1]);
        }
        Place place = new Place(
                take(entries, "epoch"), take(entries, "step"), take(entries, "pool"), take(entries, "batch in pool"));
        return new Checkpoint(place, entries);
    }

    public static Checkpoint load(Path path) throws IOException {
        return SavedText.load(path, Checkpoint::parse);
    }

    /** Returns the epoch of the next batch. After an epoch's last batch, that is the following epoch. */
    public long epoch() {
        return place.epoch();
    }

    /** Returns the step of the next batch, within its epoch. */
    public long step() {
        return place.step();
    }

    /** Writes the text, replacing the file atomically. */
    public void save(Path path) throws IOException {
        SavedText.save(path, toString());
    }

    /** Returns the checkpoint as a few lines of versioned text. */
    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        lines.add("epoch" + SEPARATOR + place.epoch());
        lines.add("step" + SEPARATOR + place.step());
        lines.add("pool" + SEPARATOR + place.pool());
        lines.add("batch in pool" + SEPARATOR + place.batchInPool());
        setup.forEach((key, value) -> lines.add(key + SEPARATOR + value));
        return SavedText.format(KIND, lines);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Checkpoint that && place.equals(that.place) && setup.equals(that.setup);
    }

    @Override
    public int hashCode() {
        return Objects.hash(place, setup);
    }

    Place place() {
        return place;
    }

    /** Returns how many shards each dataset folder had. */
    List<Integer> shardCounts() {
        String counts = setup.get(SHARDS);
        return counts == null
                ? List.of()
                : Arrays.stream(counts.split(" ", -1))
                        .map(count -> (int) number(SHARDS, count, Integer.MAX_VALUE))
                        .toList();
    }

    /** Refuses a loader whose data or options differ, saying how. */
    void checkAgainst(Map<String, String> current) {
        Set<String> keys = new LinkedHashSet<>(setup.keySet());
        keys.addAll(current.keySet());
        List<String> differences = keys.stream()
                .filter(key -> !Objects.equals(setup.get(key), current.get(key)))
                .map(key -> key + " was " + setup.getOrDefault(key, "not set") + " but is now "
                        + current.getOrDefault(key, "not set"))
                .toList();
        if (!differences.isEmpty()) {
            throw new IllegalArgumentException("the checkpoint comes from other data or options: "
                    + String.join("; ", differences) + ". Resume with the same ones, or start afresh");
        }
    }

    private static long take(Map<String, String> entries, String key) {
        String value = entries.remove(key);
        if (value == null) {
            throw new IllegalArgumentException("the checkpoint has no " + key);
        }
        return number(key, value, Long.MAX_VALUE);
    }

    private static long number(String key, String text, long max) {
        if (!text.matches("[0-9]{1,19}") || Long.compareUnsigned(Long.parseUnsignedLong(text), max) > 0) {
            throw new IllegalArgumentException(
                    "the checkpoint has \"" + text + "\" for " + key + ", which is no count");
        }
        return Long.parseLong(text);
    }
}
