package io.millrace;

import io.millrace.internal.assembly.Vocabulary;
import io.millrace.internal.saved.SavedText;
import io.millrace.internal.scan.Frequency;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The numbering of a column's texts or whole numbers. Fit it on the training data and use it for every other file, so
 * that all are encoded alike. A number is named by its digits, and a missing value by empty text. Immutable.
 */
public final class Categories {
    private static final String KIND = "categories";
    private static final String UNKNOWN_SLOT = "unknown slot: ";

    private final List<String> names;
    private final boolean unknownSlot;
    private final Vocabulary vocabulary;

    private Categories(List<String> names, boolean unknownSlot) {
        this.names = List.copyOf(names);
        this.unknownSlot = unknownSlot;
        vocabulary = new Vocabulary(names, unknownSlot);
    }

    /** Numbers these texts from 0, in this order. */
    public static Categories of(List<String> names) {
        return new Categories(names, false);
    }

    /** Numbers a column's distinct values in sorted order, in one pass. */
    public static Categories fit(Dataset data, String column) throws IOException {
        return of(names(Frequency.of(data.source(), column, 1).stream()));
    }

    /** Like {@link #fit}, for the values that come at least so many times. All others share the unknown slot. */
    public static Categories fitAtLeast(Dataset data, String column, long minCount) throws IOException {
        if (minCount < 1) {
            throw new IllegalArgumentException("a category's least count must be at least 1, not " + minCount);
        }
        return new Categories(names(Frequency.of(data.source(), column, minCount).stream()), true);
    }

    /**
     * Numbers so many of a column's most frequent values, the commonest first and ties in sorted order. All others share
     * the unknown slot.
     */
    public static Categories fitMostFrequent(Dataset data, String column, int count) throws IOException {
        if (count < 1) {
            throw new IllegalArgumentException("the number of categories must be at least 1, not " + count);
        }
        Stream<Frequency> commonest = Frequency.of(data.source(), column, 1).stream()
                .sorted(Comparator.comparingLong(Frequency::count).reversed());
        return new Categories(names(commonest.limit(count)), true);
    }

    public static Categories load(Path path) throws IOException {
        return SavedText.load(path, text -> {
            List<String> lines = SavedText.parse(KIND, text);
            return new Categories(lines.subList(1, lines.size()), lines.get(0).equals(UNKNOWN_SLOT + true));
        });
    }

    /** Gives every other value the number after the last. Without this, an unseen value is an error. */
    public Categories withUnknownSlot() {
        return new Categories(names, true);
    }

    public List<String> names() {
        return names;
    }

    /** Returns how many numbers there are, the unknown slot included. */
    public int size() {
        return vocabulary.size();
    }

    /** Writes readable text, replacing the file atomically. */
    public void save(Path path) throws IOException {
        List<String> lines = new ArrayList<>(List.of(UNKNOWN_SLOT + unknownSlot));
        lines.addAll(names);
        SavedText.save(path, SavedText.format(KIND, lines));
    }

    Vocabulary vocabulary() {
        return vocabulary;
    }

    private static List<String> names(Stream<Frequency> values) {
        return values.map(Frequency::name).toList();
    }
}
