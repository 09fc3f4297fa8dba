package io.millrace.internal.schedule;

import io.millrace.internal.plan.Bookmark;
import io.millrace.internal.saved.SavedText;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a checkpoint holds, and its text.
 *
 * @param history the checkpoints at which the run changed its options, oldest first, as long as some record that was
 *     drawn before a change is still due
 */
public record SavedRun(int version, RunState state, RunDescription description, List<SavedRun> history) {
    private static final int NEWEST_VERSION = 2;
    private static final String KIND = "checkpoint";
    private static final String SEPARATOR = ": ";
    private static final String POOL_HASH = "lengths in pool";
    private static final String RULES = "epoch began under version";
    private static final String CHANGE = "changed at";
    private static final String DATASET = "dataset ";
    private static final Pattern EARLIER = Pattern.compile("before change (\\d+), (.*)");

    /** Reads what {@link #toString} wrote, or throws {@link IllegalArgumentException}. */
    public static SavedRun parse(String text) {
        SavedText.Content content = SavedText.parse(KIND, NEWEST_VERSION, text);
        List<String> own = new ArrayList<>();
        Map<String, List<String>> changes = new LinkedHashMap<>();
        for (String line : content.lines()) {
            Matcher earlier = EARLIER.matcher(line);
            if (earlier.matches()) {
                changes.computeIfAbsent(earlier.group(1), number -> new ArrayList<>())
                        .add(earlier.group(2));
            } else {
                own.add(line);
            }
        }
        List<SavedRun> history = changes.values().stream()
                .map(lines -> parse(NEWEST_VERSION, lines, List.of()))
                .toList();
        return parse(content.version(), own, history);
    }

    /** Returns the checkpoint as a few lines of versioned text. */
    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        addLines("", lines);
        for (int change = 0; change < history.size(); change++) {
            history.get(change).addLines("before change " + (change + 1) + ", ", lines);
        }
        return SavedText.format(KIND, version, lines);
    }

    /** Returns the history, followed by as much of this checkpoint as replaying it takes. */
    List<SavedRun> withHistory() {
        SavedRun last = new SavedRun(NEWEST_VERSION, state, description.changeable(), List.of());
        return Stream.concat(history.stream(), Stream.of(last)).toList();
    }

    private void addLines(String prefix, List<String> lines) {
        BiConsumer<String, Object> line = (key, value) -> lines.add(prefix + key + SEPARATOR + value);
        Bookmark bookmark = state.bookmark();
        line.accept("epoch", bookmark.epoch());
        line.accept("step", bookmark.step());
        line.accept("pool", bookmark.pool());
        line.accept("batch in pool", bookmark.batchInPool());
        if (bookmark.poolHash() != 0) {
            line.accept(POOL_HASH, HexFormat.of().toHexDigits(bookmark.poolHash()));
        }
        if (state.version1() && version > 1) {
            line.accept(RULES, 1);
        }
        if (state.change().step() > 0) {
            line.accept(CHANGE, state.change());
        }
        for (int index = 0; index < state.passes().size(); index++) {
            line.accept(DATASET + index, state.passes().get(index));
        }
        description.entries().forEach(line);
    }

    private static SavedRun parse(int version, List<String> lines, List<SavedRun> history) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (String line : lines) {
            String[] entry = line.split(SEPARATOR, 2);
            entries.put(entry[0], entry[entry.length - 1]);
        }
        String poolHash = Objects.requireNonNullElse(entries.remove(POOL_HASH), "0");
        Bookmark bookmark = new Bookmark(
                take(entries, "epoch"),
                take(entries, "step"),
                take(entries, "pool"),
                take(entries, "batch in pool"),
                SavedNumbers.number(poolHash, HexFormat::fromHexDigitsToLong));
        List<PassState> passes = new ArrayList<>();
        while (entries.containsKey(DATASET + passes.size())) {
            passes.add(PassState.parse(entries.remove(DATASET + passes.size())));
        }
        Change change = entries.containsKey(CHANGE) ? Change.parse(entries.remove(CHANGE)) : Change.NONE;
        if (change.step() > bookmark.step()) {
            throw new IllegalArgumentException("the checkpoint lies before its own change, at " + change);
        }
        RunState state = new RunState(bookmark, entries.remove(RULES, "1") || version == 1, passes, change);
        return new SavedRun(version, state, new RunDescription(entries), history);
    }

    private static long take(Map<String, String> entries, String key) {
        String value = entries.remove(key);
        if (value == null || !value.matches("\\d+")) {
            throw new IllegalArgumentException("the checkpoint has no number for its " + key);
        }
        return SavedNumbers.number(value, Long::valueOf);
    }
}
