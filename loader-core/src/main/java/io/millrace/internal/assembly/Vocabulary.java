package io.millrace.internal.assembly;

import io.millrace.internal.io.Platform;
import io.millrace.internal.scan.Keys;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Numbers texts, and the whole numbers that some of them spell. It finds either without allocating. Immutable. */
public final class Vocabulary implements Numbering {

    private final byte[][] texts;
    private final boolean unknownSlot;
    // Both tables use open addressing, and their cells hold numbers.
    private final int[] table;
    private final int[] keyTable;
    private final long[] keys;

    /** With an {@code unknownSlot}, every other text gets the number after the last. */
    public Vocabulary(List<String> names, boolean unknownSlot) {
        Platform.check();
        this.unknownSlot = unknownSlot;
        texts = names.stream()
                .map(name -> name.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        table = new int[4 * Integer.highestOneBit(texts.length + 1)];
        Arrays.fill(table, UNSEEN);
        List<OptionalLong> spelled = names.stream().map(Keys::ofName).toList();
        // Sparse, since each further probe is a mispredicted branch.
        keys = new long
                [8
                        * Integer.highestOneBit((int) spelled.stream()
                                        .filter(OptionalLong::isPresent)
                                        .count()
                                + 1)];
        keyTable = new int[keys.length];
        Arrays.fill(keyTable, UNSEEN);
        for (int number = 0; number < texts.length; number++) {
            int cell = cell(new UnsafeBuffer(texts[number]), 0, texts[number].length);
            if (table[cell] != UNSEEN) {
                throw new IllegalArgumentException("the category \"" + names.get(number) + "\" is listed twice");
            }
            table[cell] = number;
            if (spelled.get(number).isPresent()) {
                long key = spelled.get(number).getAsLong();
                int keyCell = cell(key);
                keys[keyCell] = key;
                keyTable[keyCell] = number;
            }
        }
    }

    @Override
    public int size() {
        return texts.length + (unknownSlot ? 1 : 0);
    }

    @Override
    public int ofText(DirectBuffer buffer, int offset, int length) {
        return orUnknown(table[cell(buffer, offset, length)]);
    }

    @Override
    public int ofKey(long key) {
        return orUnknown(keyTable[cell(key)]);
    }

    private int orUnknown(int number) {
        return number == UNSEEN && unknownSlot ? texts.length : number;
    }

    private int cell(long key) {
        int cell = (int) (((key ^ key >>> 32) * 0x9e3779b97f4a7c15L) >>> 32) & (keys.length - 1);
        while (keys[cell] != key && keyTable[cell] != UNSEEN) {
            cell = (cell + 1) & (keys.length - 1);
        }
        return cell;
    }

    private int cell(DirectBuffer buffer, int offset, int length) {
        long hash = length;
        for (int i = 0; i < length; i++) {
            hash = (hash + buffer.getByte(offset + i)) * 0x9e3779b97f4a7c15L;
        }
        int cell = (int) (hash >>> Integer.SIZE) & (table.length - 1);
        while (table[cell] != UNSEEN && !matches(texts[table[cell]], buffer, offset, length)) {
            cell = (cell + 1) & (table.length - 1);
        }
        return cell;
    }

    private static boolean matches(byte[] text, DirectBuffer buffer, int offset, int length) {
        boolean same = text.length == length;
        for (int i = 0; same && i < length; i++) {
            same = text[i] == buffer.getByte(offset + i);
        }
        return same;
    }
}
