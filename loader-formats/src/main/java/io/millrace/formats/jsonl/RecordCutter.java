package io.millrace.formats.jsonl;

import io.millrace.formats.internal.table.Bytes;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.TextPieces;
import io.millrace.schema.DataException;

/** Finds where JSON records end. It blanks the brackets and commas of an array around them, so that all files read alike. */
final class RecordCutter implements TextPieces.Cutter {
    private final Request request;
    private final boolean endsWithArray;
    private boolean started;
    private boolean seenArray;
    private boolean inArray;
    private boolean ended;

    /** Takes whether all that follows the first array is to be passed over. */
    RecordCutter(Request request, boolean endsWithArray) {
        this.request = request;
        this.endsWithArray = endsWithArray;
    }

    /** Tells whether the records stand in an array, so that a line is no place to start afresh after a fault. */
    boolean hasSeenArray() {
        return seenArray;
    }

    void checkClosed() throws DataException {
        if (inArray) {
            throw request.fault("the file ends inside its array; it looks cut short, so copy it again");
        }
    }

    @Override
    public int cut(byte[] bytes, int length, boolean last) {
        for (int at = 0; !started && at < length; at++) {
            started = !isSpace(bytes[at]);
            seenArray = bytes[at] == '[';
        }
        int end = seenArray ? 0 : last ? length : betweenLines(bytes, length);
        end = end > 0 ? end : byDepth(bytes, length);
        return last ? length : end;
    }

    /** In valid JSON, only a record's end is followed by a new line and a brace, with no comma between. */
    private static int betweenLines(byte[] bytes, int length) {
        for (int start = Bytes.lastLineEnd(bytes, 0, length - 1);
                start > 0;
                start = Bytes.lastLineEnd(bytes, 0, start - 1)) {
            int before = start - 1;
            while (before > 0 && isSpace(bytes[before])) {
                before--;
            }
            if (bytes[start] == '{' && bytes[before] == '}') {
                return start;
            }
        }
        return 0;
    }

    /** What it has blanked is always before the end that it returns, so it never sees that again. */
    private int byDepth(byte[] bytes, int length) {
        int end = 0;
        int depth = 0;
        for (int at = 0; at < length; at++) {
            byte next = bytes[at];
            if (ended) {
                bytes[at] = ' ';
            } else if (next == '"') {
                for (at++; at < length && bytes[at] != '"'; at++) {
                    at += bytes[at] == '\\' ? 1 : 0;
                }
                continue;
            } else if (depth == 0 && seenArray && (inArray ? next == ',' || next == ']' : next == '[')) {
                bytes[at] = ' ';
                inArray = next != ']';
                ended = endsWithArray && !inArray;
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (next == '}' || next == ']') {
                depth = Math.max(0, depth - 1);
            } else {
                continue;
            }
            end = depth == 0 ? at + 1 : end;
        }
        return end;
    }

    private static boolean isSpace(byte value) {
        return value == ' ' || value == '\n' || value == '\r' || value == '\t';
    }
}
