package io.millrace.internal.assembly;

import io.millrace.internal.scan.Keys;
import org.agrona.DirectBuffer;

/** Gives texts, and the {@linkplain io.millrace.internal.scan.Keys keys} of numbers, a number below some size. */
public interface Numbering {
    /** What a value that has no number gets. */
    int UNSEEN = -1;

    /** Gives 1 to a missing number and to empty text, and 0 to all else. */
    Numbering MISSING = new Numbering() {
        @Override
        public int size() {
            return 2;
        }

        @Override
        public int ofText(DirectBuffer buffer, int offset, int length) {
            return length == 0 ? 1 : 0;
        }

        @Override
        public int ofKey(long key) {
            return key == Keys.MISSING ? 1 : 0;
        }
    };

    int size();

    int ofText(DirectBuffer buffer, int offset, int length);

    int ofKey(long key);
}
