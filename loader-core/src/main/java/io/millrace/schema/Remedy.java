package io.millrace.schema;

import java.util.EnumSet;
import java.util.Set;

/**
 * The next step that an error proposes, for a program that words it in its own terms. It prints as the words that stand
 * for it in the error's message.
 */
public enum Remedy {
    FIT_CATEGORIES("fit Categories"),
    MAKE_DENSE("make it dense()"),
    RECONSIDER_CHANNELS_FIRST("channelsFirst()"),
    GIVE_ONE_HOT_RANGE("give the one-hot range"),
    TRUNCATE("truncate it"),
    ALLOW_NEW_WEIGHTS("use resumeWithNewWeights"),
    HANDLE_MISSING_IN_FIELD("fill them, allow them or filter them out"),
    HANDLE_MISSING_IN_DATASET("use fillMissing or allowMissing"),
    MATCH_CLASSES("make their columns alike first"),
    MATCH_UNITS("make their columns alike first"),
    MATCH_TYPES("make their columns alike first"),
    MATCH_NAMES("make their columns alike first, with select, rename or withConstant"),
    MATCH_COLUMNS("make their columns alike first"),
    MAKE_ROOM_FOR_MISSING("fill them, or give the column a wider type, or text"),
    READ_AS_TIME("open it with ReadOptions.withTimestamp"),
    SKIP_BAD("leave bad records out with ReadOptions.withSkipBad"),
    /** Read the input in another format. The message says which. */
    GIVE_FORMAT("the format"),
    /** Read a column as another type. The message says which. */
    GIVE_TYPE("type"),
    /** Give one of the format's settings. The message says which. */
    GIVE_SETTING("setting");

    private final String words;

    Remedy(String words) {
        this.words = words;
    }

    /** Returns the remedies of an error and of its causes. */
    public static Set<Remedy> of(Throwable error) {
        Set<Remedy> found = EnumSet.noneOf(Remedy.class);
        for (Throwable next = error; next != null; next = next.getCause()) {
            if (next instanceof DataException data) {
                found.addAll(data.remedies);
            } else if (next instanceof UsageException usage) {
                found.add(usage.remedy);
            }
        }
        return found;
    }

    @Override
    public String toString() {
        return words;
    }
}
