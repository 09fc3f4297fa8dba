package io.millrace.formats.preview;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A growing page. Templates are the program's own markup, and everything put into them is escaped. */
final class Html {
    private static final int TEXT_CHARACTERS = 160;
    private static final MathContext DIGITS = new MathContext(5);

    private final StringBuilder page = new StringBuilder();

    /** Returns a number as people read it: whole ones exactly, others to five digits. */
    static String number(@Nullable Number number) {
        if (number instanceof Double real && Double.isFinite(real)) {
            BigDecimal rounded = new BigDecimal(real, DIGITS).stripTrailingZeros();
            return Math.abs(rounded.scale()) < 10 ? rounded.toPlainString() : rounded.toString();
        }
        return number == null ? "" : number.toString();
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String shortened(String text) {
        return text.length() <= TEXT_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, text.codePointCount(0, TEXT_CHARACTERS) - 1)) + "…";
    }

    /** Adds a template, with each {@code {}} replaced by the next text. */
    Html add(String template, Object... texts) {
        int from = 0;
        for (Object text : texts) {
            int at = template.indexOf("{}", from);
            page.append(template, from, at);
            text.toString().codePoints().forEach(this::escape);
            from = at + 2;
        }
        page.append(template, from, template.length());
        return this;
    }

    /** Starts a section with a heading and a line that explains it. */
    void section(String heading, String note) {
        add("\n<section><h2>{}</h2><p class=note>{}</p>\n", heading, note);
    }

    @Override
    public String toString() {
        return page.toString();
    }

    private void escape(int c) {
        if ("<>&\"'".indexOf(c) >= 0) {
            page.append("&#").append(c).append(';');
        } else if (Character.isISOControl(c)) {
            page.append(Character.isWhitespace(c) ? ' ' : '\ufffd');
        } else {
            page.appendCodePoint(c);
        }
    }
}
