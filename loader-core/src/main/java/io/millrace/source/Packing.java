package io.millrace.source;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

final class Packing {
    static void pack(DirectBuffer source, int offset, int stride, Pixels p) {}
    static void unpack(int[] a, int b, int c, int d, MutableDirectBuffer target, int offset) {}
}
