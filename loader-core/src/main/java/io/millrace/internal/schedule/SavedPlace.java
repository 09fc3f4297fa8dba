package io.millrace.internal.schedule;

import io.millrace.internal.plan.Place;
import io.millrace.internal.saved.SavedText;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a checkpoint holds, and its text.
 *
 * @param standings where each dataset of a mix stood at the start of the epoch, if they carry on, or at its remix.
 *     Version 1 has none
 * @param history the checkpoints at which the options were changed, oldest first, while their {@link Backlog} lasts
 * @param setup the {@link Setup} of the run
 */
public record SavedPlace(
        int version,
        Place place,
        boolean epochOfVersion1,
        List<Standing> standings,
        Turn turn,
        List<SavedPlace> history,
        Map<String, String> setup) {
    private static final int NEWEST_VERSION = 2;
    private static final String KIND = "checkpoint";
    private static final String SEPARATOR = ": ";
    private static final String POOL_HASH = "lengths in pool";
    private static final String RULES = "epoch began under version";
    private static final String DATASET = "dataset ";
    private static final String TURN = "changed at";
    private static final Pattern CHANGE = Pattern.compile("before change (\\d+), (.*)");

    /** Returns a checkpoint in the earliest version that can hold it. */
    static SavedPlace of(
            Recipe recipe,
            Place place,
            boolean epochOfVersion1,
            List<Standing> standings,
            Turn turn,
            List<SavedPlace> history,
            Map<String, String> setup) {
        boolean needsVersion2 = recipe.differsFromVersion1()
                || turn.step() > 0
                || setup.containsKey(Corpus.SAMPLING)
                || setup.keySet().stream().anyMatch(Setup::isNew);
        return new SavedPlace(needsVersion2 ? 2 : 1, place, epochOfVersion1, standings, turn, history, setup);
    }

    /** Reads what {@link #toString} wrote, or throws {@link IllegalArgumentException}. */
    public static SavedPlace parse(String text) {
        SavedText.Content content = SavedText.parse(KIND, NEWEST_VERSION, text);
        Map<String, String> own = new LinkedHashMap<>();
        Map<String, Map<String, String>> changes = new LinkedHashMap<>();
        for (String line : content.lines()) {
            Matcher change = CHANGE.matcher(line);
            boolean earlier = change.matches();
            String[] entry = (earlier ? change.group(2) : line).split(SEPARATOR, 2);
            (earlier ? changes.computeIfAbsent(change.group(1), number -> new LinkedHashMap<>()) : own)
                    .put(entry[0], entry[entry.length - 1]);
        }
        List<SavedPlace> history = changes.values().stream()
                .map(entries -> parse(NEWEST_VERSION, entries, List.of()))
                .toList();
        return parse(content.version(), own, history);
    }

    /** Returns the checkpoint as a few lines of versioned text. */
    @Override
    public String toString() {
        List<String> lines = lines();
        for (int change = 1; change <= history.size(); change++) {
            for (String line : history.get(change - 1).lines()) {
                lines.add("before change " + change + ", " + line);
            }
        }
        return SavedText.format(KIND, version, lines);
    }

    /** Tells whether the epoch, if it has begun, goes by the rules of version 1. */
    boolean followsVersion1() {
        return version == 1 || epochOfVersion1;
    }

    /** Returns how many shards each dataset folder had. */
    List<Integer> shardCounts() {
        return Counts.ints(Setup.SHARDS, setup.get(Setup.SHARDS));
    }

    /** Returns the history, followed by as much of this checkpoint as replaying it takes. */
    List<SavedPlace> withHistory() {
        Map<String, String> options = new LinkedHashMap<>(setup);
        options.keySet().removeIf(key -> !Setup.mayChange(key));
        SavedPlace last = new SavedPlace(NEWEST_VERSION, place, followsVersion1(), standings, turn, List.of(), options);
        return Stream.concat(history.stream(), Stream.of(last)).toList();
    }

    /** Refuses a loader of so many datasets whose data or options differ, saying how. */
    void checkAgainst(Map<String, String> current, boolean carriesOn, int datasets) {
        Set<String> keys = new LinkedHashSet<>(setup.keySet());
        current.keySet().stream()
                .filter(key -> version > 1 || !Setup.isNew(key))
                .forEach(keys::add);
        List<String> differences = keys.stream()
                .filter(key -> !Objects.equals(setup.get(key), current.get(key)))
                .map(key -> key + " was " + setup.getOrDefault(key, "not set") + " but is now "
                        + current.getOrDefault(key, "not set"))
                .toList();
        if (!differences.isEmpty()) {
            throw new IllegalArgumentException("the checkpoint comes from other data or options: "
                    + String.join("; ", differences) + ". Resume with the same ones, or start afresh");
        }
        if (!withHistory().stream().allMatch(saved -> saved.placesAll(carriesOn, datasets))) {
            throw new IllegalArgumentException("the checkpoint does not say where each dataset of its mix stands");
        }
    }

    private boolean placesAll(boolean carriesOn, int datasets) {
        Turn.Remix remix = turn.remix();
        if (remix != null) {
            return standings.size() == datasets
                    && remix.draws().size() == datasets
                    && remix.due().size() == datasets;
        }
        return standings.size() == (carriesOn ? datasets : 0) || (standings.isEmpty() && followsVersion1());
    }

    private List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add("epoch" + SEPARATOR + place.epoch());
        lines.add("step" + SEPARATOR + place.step());
        lines.add("pool" + SEPARATOR + place.pool());
        lines.add("batch in pool" + SEPARATOR + place.batchInPool());
        if (place.poolHash() != 0) {
            lines.add(POOL_HASH + SEPARATOR + HexFormat.of().toHexDigits(place.poolHash()));
        }
        if (epochOfVersion1) {
            lines.add(RULES + SEPARATOR + 1);
        }
        if (turn.step() > 0) {
            lines.add(TURN + SEPARATOR + turn);
        }
        for (int index = 0; index < standings.size(); index++) {
            lines.add(DATASET + index + SEPARATOR + standings.get(index));
        }
        setup.forEach((key, value) -> lines.add(key + SEPARATOR + value));
        return lines;
    }

    private static SavedPlace parse(int version, Map<String, String> entries, List<SavedPlace> history) {
        long poolHash = HexFormat.fromHexDigitsToLong(Objects.requireNonNullElse(entries.remove(POOL_HASH), "0"));
        Place place = new Place(
                take(entries, "epoch"),
                take(entries, "step"),
                take(entries, "pool"),
                take(entries, "batch in pool"),
                poolHash);
        List<Standing> standings = new ArrayList<>();
        for (String line; (line = entries.remove(DATASET + standings.size())) != null; ) {
            standings.add(Standing.parse(line));
        }
        String changed = entries.remove(TURN);
        Turn turn = changed == null ? Turn.NONE : Turn.parse(changed);
        if (turn.step() > place.step()) {
            throw new IllegalArgumentException("the checkpoint lies before its own change, at " + turn);
        }
        return new SavedPlace(version, place, entries.remove(RULES, "1"), standings, turn, history, entries);
    }

    private static long take(Map<String, String> entries, String key) {
        String value = entries.remove(key);
        if (value == null) {
            throw new IllegalArgumentException("the checkpoint has no " + key);
        }
        return Counts.parse(key, value, Long.MAX_VALUE);
    }
}
