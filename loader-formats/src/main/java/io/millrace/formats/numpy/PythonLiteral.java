package io.millrace.formats.numpy;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Parses the part of Python's literal syntax that {@code .npy} headers use, into maps, lists (for tuples too), strings,
 * longs and booleans. Anything else is an {@link IllegalArgumentException}.
 */
final class PythonLiteral {
    private static final int MAX_DEPTH = 64;

    private final String text;
    private int at;

    private PythonLiteral(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        PythonLiteral parser = new PythonLiteral(text);
        Object value = parser.value(0);
        parser.skipSpace();
        if (parser.at < text.length()) {
            throw parser.expected("the end");
        }
        return value;
    }

    private Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw expected("at most " + MAX_DEPTH + " levels of nesting");
        }
        if (take("{")) {
            Map<Object, Object> map = new LinkedHashMap<>();
            items("}", () -> {
                Object key = value(depth + 1);
                require(":");
                map.put(key, value(depth + 1));
            });
            return map;
        }
        if (take("(") || take("[")) {
            List<Object> list = new ArrayList<>();
            items(text.charAt(at - 1) == '(' ? ")" : "]", () -> list.add(value(depth + 1)));
            return list;
        }
        if (take("True")) {
            return true;
        }
        if (take("False")) {
            return false;
        }
        // Python 2 marks its Unicode strings with u.
        return take("'") || take("\"") || take("u'") || take("u\"") ? string(text.charAt(at - 1)) : integer();
    }

    private void items(String close, Runnable item) {
        while (!take(close)) {
            item.run();
            if (!take(",")) {
                require(close);
                return;
            }
        }
    }

    private String string(char quote) {
        StringBuilder string = new StringBuilder();
        for (char c = next(); c != quote; c = next()) {
            string.appendCodePoint(c == '\\' ? escaped(next()) : c);
        }
        return string.toString();
    }

    private int escaped(char c) {
        return switch (c) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'x' -> hex(2);
            case 'u' -> hex(4);
            case 'U' -> hex(8);
            default -> c;
        };
    }

    private int hex(int digits) {
        int value = 0;
        for (int i = 0; i < digits; i++) {
            value = value << 4 | HexFormat.fromHexDigit(next());
        }
        return value;
    }

    private Long integer() {
        int start = at;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        if (at == start) {
            throw expected("a value");
        }
        long value = Long.parseLong(text, start, at, 10);
        take("L"); // Python 2's long
        return value;
    }

    private char next() {
        if (at == text.length()) {
            throw expected("a closing quote");
        }
        return text.charAt(at++);
    }

    private boolean take(String token) {
        skipSpace();
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private void require(String token) {
        if (!take(token)) {
            throw expected("\"" + token + "\"");
        }
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException("expected " + what + " at character " + at);
    }
}
