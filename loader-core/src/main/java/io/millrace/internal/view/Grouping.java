package io.millrace.internal.view;

import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.List;

/** Sorts a batch's entries by part, so that each part is asked once however the batch is shuffled. For one thread. */
final class Grouping {
    private final List<Source> parts;
    private final RangeIndex records;
    // For each part: its number of entries, then its next place. Zero between calls.
    private final int[] tallies;
    private final int[] usedParts;
    private int[] places = {};
    private long[] ids = {};

    Grouping(List<Source> parts, RangeIndex records) {
        this.parts = parts;
        this.records = records;
        tallies = new int[parts.size()];
        usedParts = new int[parts.size()];
    }

    void locate(int column, Spans spans, int from, int to) throws IOException {
        int count = to - from;
        if (ids.length < count) {
            ids = new long[count + count / 2];
            places = new int[ids.length];
        }
        int used = 0;
        for (int i = 0; i < count; i++) {
            long id = spans.id(from + i);
            int part = records.find(id);
            ids[i] = id - records.start(part);
            places[i] = part;
            if (tallies[part]++ == 0) {
                usedParts[used++] = part;
            }
        }
        for (int group = 0, start = 0; group < used; group++) {
            int entries = tallies[usedParts[group]];
            tallies[usedParts[group]] = start;
            start += entries;
        }
        for (int i = 0; i < count; i++) {
            places[i] = tallies[places[i]]++;
            spans.setId(from + places[i], ids[i]);
        }
        try {
            for (int group = 0, start = from; group < used; group++) {
                int end = from + tallies[usedParts[group]];
                parts.get(usedParts[group]).locate(column, spans, start, end);
                start = end;
            }
        } finally {
            for (int group = 0; group < used; group++) {
                tallies[usedParts[group]] = 0;
            }
        }
        if (used > 1) {
            spans.reorder(from, to, places);
        }
    }
}
