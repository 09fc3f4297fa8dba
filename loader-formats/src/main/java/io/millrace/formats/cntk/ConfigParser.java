package io.millrace.formats.cntk;

import io.millrace.schema.DataException;
import java.util.ArrayList;
import java.util.List;

/** Cuts one level of a configuration into entries. A nested block stays text, so it may be in any language. */
final class ConfigParser {
    private static final String OPENERS = "[{(";
    private static final String CLOSERS = "]})";
    private static final String OWN_SEPARATORS = ";,|:!?@%^&*+~`";

    private final ConfigText source;
    private final String text;
    private final String separators;
    private final int end;
    private int at;
    private int line;

    /** A key and its value as written. */
    record Entry(String key, ConfigText value) {}

    private ConfigParser(ConfigText source, int from, int end, String separators) {
        this.source = source;
        this.text = source.text();
        this.at = from;
        this.end = end;
        this.separators = separators;
    }

    /** Returns the entries of text that has no brackets around it. */
    static List<Entry> entries(ConfigText source) throws DataException {
        return new ConfigParser(source, 0, source.text().length(), "\n;,").readEntries();
    }

    /** Returns the entries of a {@linkplain #isBlock block}. A mark just inside its bracket is its separator. */
    static List<Entry> blockEntries(ConfigText block) throws DataException {
        char first = block.text().charAt(1);
        String separators = OWN_SEPARATORS.indexOf(first) >= 0 ? "\n" + first : "\n;,";
        return new ConfigParser(block, 1, block.text().length() - 1, separators).readEntries();
    }

    static boolean isBlock(ConfigText value) {
        return value.text().startsWith("[")
                ? value.text().endsWith("]")
                : value.text().startsWith("{") && value.text().endsWith("}");
    }

    /** Returns the items of a list, which are joined with colons and may stand in parentheses. */
    static List<ConfigText> items(ConfigText list) throws DataException {
        int margin = list.text().startsWith("(") && list.text().endsWith(")") ? 1 : 0;
        ConfigParser parser = new ConfigParser(list, margin, list.text().length() - margin, "\n:");
        List<ConfigText> items = new ArrayList<>();
        while (parser.skipSeparators()) {
            items.add(parser.readValue());
        }
        return items;
    }

    private List<Entry> readEntries() throws DataException {
        List<Entry> entries = new ArrayList<>();
        while (skipSeparators()) {
            int start = at;
            for (; !atSeparator() && text.charAt(at) != '='; at++) {
                if (OPENERS.indexOf(text.charAt(at)) >= 0 || CLOSERS.indexOf(text.charAt(at)) >= 0) {
                    throw here().error("\"" + text.charAt(at) + "\" stands where a key belongs; write key = value");
                }
            }
            String key = text.substring(start, at).strip();
            if (atSeparator()) {
                entries.add(new Entry(key, here().with("true")));
                continue;
            }
            at++;
            skipSpaces();
            if (atSeparator()) {
                throw here().error(key + " has no value; a value or its opening bracket must be on its key's line");
            }
            entries.add(new Entry(key, readValue()));
        }
        return entries;
    }

    private ConfigText readValue() throws DataException {
        int start = at;
        int startLine = line;
        boolean enclosed = isEnclosure();
        while (!atSeparator()) {
            if (!isEnclosure()) {
                at++;
                continue;
            }
            skipEnclosure();
            int closed = at;
            skipSpaces();
            if (enclosed && at > closed && !atSeparator() && text.charAt(at) != ':') {
                break; // After a quote or a bracket, a space is separator enough.
            }
        }
        return source.part(start, at, startLine);
    }

    /** Moves past a quoted string, or a bracket and all that it holds. */
    private void skipEnclosure() throws DataException {
        ConfigText opening = here();
        char opener = text.charAt(at);
        StringBuilder awaited = new StringBuilder();
        do {
            if (at == end) {
                throw opening.error("the " + opener + " here is never closed, or a quote after it is not");
            }
            char c = text.charAt(at++);
            char next = awaited.isEmpty() ? 0 : awaited.charAt(awaited.length() - 1);
            line += c == '\n' ? 1 : 0;
            if (c == next) {
                awaited.setLength(awaited.length() - 1);
            } else if (c == '"') {
                awaited.append(c);
            } else if (next != '"' && OPENERS.indexOf(c) >= 0) {
                awaited.append(CLOSERS.charAt(OPENERS.indexOf(c)));
            }
        } while (!awaited.isEmpty());
    }

    private boolean isEnclosure() {
        return text.charAt(at) == '"' || OPENERS.indexOf(text.charAt(at)) >= 0;
    }

    private boolean atSeparator() {
        return at == end || separators.indexOf(text.charAt(at)) >= 0;
    }

    private void skipSpaces() {
        while (!atSeparator() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    /** Moves to the next entry or item, and tells whether there is one. */
    private boolean skipSeparators() {
        for (; at < end && (atSeparator() || Character.isWhitespace(text.charAt(at))); at++) {
            line += text.charAt(at) == '\n' ? 1 : 0;
        }
        return at < end;
    }

    private ConfigText here() {
        return source.part(at, at, line);
    }
}
