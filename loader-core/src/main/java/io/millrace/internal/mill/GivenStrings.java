package io.millrace.internal.mill;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Utf8;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** A block's column of text or bytes. */
final class GivenStrings extends GivenColumn {
    private final ByteBuffer bytes;
    private final int[] stringStarts;

    GivenStrings(Column column, int index, long firstRecord, int records, Given given) {
        super(column, index, firstRecord, records, given, count(given.content()));
        int missing = given.missing().nextSetBit(0);
        if (missing >= 0 && missing < start(records)) {
            throw refusal(recordOf(missing), Refusals.NO_MISSING_VALUES + "; give empty strings");
        }
        Given.Strings strings =
                given.content() instanceof Given.Texts texts ? encode(texts.texts()) : (Given.Strings) given.content();
        bytes = strings.bytes();
        stringStarts = startsOf(strings.lengths(), bytes.limit(), "bytes");
        if (column.type() == ElementType.TEXT && given.content() instanceof Given.Strings) {
            int invalid = new Utf8().nextInvalid(bytes, stringStarts, 0);
            if (invalid != Utf8.VALID) {
                String fault = Refusals.ofUtf8(bytes, stringStarts[invalid], strings.lengths()[invalid]);
                throw refusal(recordOf(invalid), String.valueOf(fault));
            }
        }
    }

    @Override
    public long byteLength(int record) {
        return lastSize(record) + Math.max(start(record + 1) - start(record) - 1L, 0) * Integer.BYTES;
    }

    @Override
    int lastSize(int record) {
        return stringStarts[start(record + 1)] - stringStarts[start(record)];
    }

    @Override
    public void copyValue(int record, UnsafeBuffer target, int offset) {
        int first = stringStarts[start(record)];
        bytes.get(first, target.byteArray(), offset, lastSize(record));
        int at = offset + lastSize(record);
        for (int next = start(record) + 1; next < start(record + 1); next++, at += Integer.BYTES) {
            target.putInt(at, stringStarts[next] - first);
        }
    }

    private static int count(Given.Content content) {
        return content instanceof Given.Texts texts ? texts.texts().size() : ((Given.Strings) content).lengths().length;
    }

    private Given.Strings encode(List<String> texts) {
        if (column.type() != ElementType.TEXT) {
            throw refusal(0, "cannot take text");
        }
        ExpandableArrayBuffer joined = new ExpandableArrayBuffer();
        int[] lengths = new int[texts.size()];
        int total = 0;
        int i = 0;
        for (String text : texts) {
            String fault = Refusals.ofText(text);
            byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
            if (fault != null || encoded.length > ExpandableArrayBuffer.MAX_ARRAY_LENGTH - total) {
                throw refusal(recordOf(i), fault == null ? "was given 2 GiB of text; use smaller blocks" : fault);
            }
            joined.putBytes(total, encoded);
            total += encoded.length;
            lengths[i++] = encoded.length;
        }
        return new Given.Strings(ByteBuffer.wrap(joined.byteArray()).slice(0, total), lengths);
    }
}
