package io.millrace.internal.mill;

import io.millrace.schema.Column;
import io.millrace.source.Utf8;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What a writer refuses, in the same words for a record, a block and a dataset. */
public final class Refusals {
    public static final String TOO_LARGE = "was given more than the limit of 1 GiB";
    public static final String NO_MISSING_VALUES = "cannot take missing values";

    private static final ThreadLocal<Utf8> UTF_8 = ThreadLocal.withInitial(Utf8::new);

    private Refusals() {}

    public static IllegalArgumentException of(long record, Column column, String fault) {
        return new IllegalArgumentException(
                "record " + record + ": column \"" + column.name() + "\" (" + column.signature() + ") " + fault);
    }

    public static IllegalArgumentException tooLarge(long record) {
        return new IllegalArgumentException("record " + record + " is larger than the limit of 1 GiB");
    }

    public static String misfit(Number value) {
        return "cannot hold " + value + "; use a wider type";
    }

    /** Says why UTF-8 cannot hold a text, or returns null. */
    public static @Nullable String ofText(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at++))) {
                return "cannot take text with half of a surrogate pair at index " + (at - 1);
            }
        }
        return null;
    }

    /** Says why some bytes of a buffer are not UTF-8, or returns null. */
    public static @Nullable String ofUtf8(ByteBuffer bytes, int offset, int length) {
        int invalid = UTF_8.get().firstInvalid(bytes, offset, offset + length);
        return invalid == Utf8.VALID
                ? null
                : "was given invalid UTF-8 at byte " + (invalid - offset) + "; use a bytes column";
    }
}
