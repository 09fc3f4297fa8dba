package io.millrace.formats.libsvm;

import com.fasterxml.jackson.core.io.NumberInput;
import io.millrace.formats.internal.table.Bytes;
import io.millrace.formats.internal.table.UnfitException;
import java.nio.charset.StandardCharsets;

/** Goes through the words of a line, up to its comment. What cannot be read is an {@link UnfitException}. */
final class Words {
    private static final int MAX_COUNT_DIGITS = 18;
    private static final int MAX_NUMBER_BYTES = 1100;

    private final byte[] bytes;
    private final char[] number = new char[MAX_NUMBER_BYTES];
    private int wordStart;
    private int at;
    private int end;
    private boolean whole;

    Words(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Goes to the first word of a line, and tells whether it has one. */
    boolean startLine(int from, int to) {
        at = from;
        end = Bytes.indexOf(bytes, (byte) '#', from, to);
        return skipBlanks();
    }

    /** Goes from the end of a word to the next, and tells whether there is one. */
    boolean next() {
        if (at < end && !isBlank(at)) {
            throw new UnfitException("has more after its number");
        }
        return skipBlanks();
    }

    boolean hasWord() {
        return at < end;
    }

    boolean hasColon() {
        int wordEnd = wordEnd();
        return Bytes.indexOf(bytes, (byte) ':', at, wordEnd) < wordEnd;
    }

    /** Returns the whole of the word that is being read. */
    String current() {
        return new String(bytes, wordStart, wordEnd() - wordStart, StandardCharsets.UTF_8);
    }

    /** Passes over some ASCII, if that comes next. */
    boolean take(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (at + index >= end || bytes[at + index] != text.charAt(index)) {
                return false;
            }
        }
        at += text.length();
        return true;
    }

    /** Reads digits. */
    long count(String fault) {
        int first = at;
        long count = 0;
        for (; at < end && isDigit(bytes[at]); at++) {
            count = count * 10 + (bytes[at] - '0');
        }
        if (at == first || at - first > MAX_COUNT_DIGITS) {
            throw new UnfitException(fault);
        }
        return count;
    }

    /** Reads a decimal number, or NaN or infinity as C prints them. */
    double number(String fault) {
        int length = 0;
        whole = true;
        for (; at < end && length < number.length && (isDigit(bytes[at]) || "+-.eE".indexOf(bytes[at]) >= 0); at++) {
            whole &= bytes[at] != '.' && (bytes[at] | ' ') != 'e';
            number[length++] = (char) bytes[at];
        }
        if (length == 0 || (length == 1 && number[0] == '-')) {
            whole = false;
            if (take("nan") || take("NaN")) {
                return Double.NaN;
            }
            if (take("inf") || take("Infinity")) {
                return length == 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
            }
        }
        try {
            double value = NumberInput.parseDouble(number, 0, length, true);
            if (Double.isInfinite(value)) {
                throw new UnfitException("is too large for float64");
            }
            return value;
        } catch (NumberFormatException e) {
            throw new UnfitException(fault);
        }
    }

    /** Tells whether the last {@link #number} was written as an integer. */
    boolean wasWhole() {
        return whole;
    }

    private boolean skipBlanks() {
        while (at < end && isBlank(at)) {
            at++;
        }
        wordStart = at;
        return hasWord();
    }

    private int wordEnd() {
        int next = at;
        while (next < end && !isBlank(next)) {
            next++;
        }
        return next;
    }

    private boolean isBlank(int index) {
        return bytes[index] == ' ' || bytes[index] == '\t';
    }

    private static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }
}
