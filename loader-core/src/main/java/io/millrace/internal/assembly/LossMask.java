package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Elements;
import io.millrace.schema.ElementType;
import org.agrona.DirectBuffer;

/** A column with a number for each token, which is 0 where the token is not trained. */
final class LossMask {
    final Input input;
    private final ElementType type;
    private final int samplesInWord;
    private final long wordOfOnes;

    LossMask(Input input) {
        this.input = input;
        type = input.column().type();
        samplesInWord = Long.BYTES / type.bytes();
        long one = Elements.bitsOf(type, 1).orElseThrow();
        long word = 0;
        for (int sample = 0; sample < samplesInWord; sample++) {
            word |= one << (sample * type.bytes() * Byte.SIZE);
        }
        wordOfOnes = word;
    }

    boolean isTrained(int entry, int sample) {
        return Elements.getDouble(type, input.buffer(entry), input.offset(entry) + sample * type.bytes()) != 0;
    }

    /** Returns where the samples from {@code from} on stop being all trained, or all untrained; at most {@code to}. */
    int endOfStretch(int entry, int from, int to, boolean trained) {
        DirectBuffer buffer = input.buffer(entry);
        int offset = input.offset(entry);
        long usual = trained ? wordOfOnes : 0;
        int at = from;
        while (at < to) {
            long unusual = at + samplesInWord <= to ? buffer.getLong(offset + at * type.bytes()) ^ usual : -1;
            int alike = unusual == 0 ? samplesInWord : Long.numberOfTrailingZeros(unusual) / (Byte.SIZE * type.bytes());
            if (alike > 0) {
                at += alike;
            } else if (isTrained(entry, at) == trained) {
                at++;
            } else {
                break;
            }
        }
        return at;
    }
}
