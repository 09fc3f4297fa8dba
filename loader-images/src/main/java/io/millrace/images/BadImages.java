package io.millrace.images;

import io.millrace.Dataset;
import io.millrace.schema.DataException;
import io.millrace.source.BadRecords;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Which records of a dataset have a bad image. It is reported once for each record. */
final class BadImages {
    private final BadRecords report;
    private final BitSet ids = new BitSet();

    BadImages(BadRecords report) {
        this.report = report;
    }

    void add(int id, DataException fault) throws DataException {
        if (!ids.get(id)) {
            ids.set(id);
            report.add(fault);
        }
    }

    /** Returns a view of the other records, unless bad ones are not to be skipped. */
    Dataset leftOutOf(Dataset data) throws DataException {
        report.check();
        if (ids.isEmpty()) {
            return data;
        }
        List<Dataset> runs = new ArrayList<>();
        for (int start = ids.nextClearBit(0); start < data.size(); ) {
            int end = ids.nextSetBit(start) < 0 ? (int) data.size() : ids.nextSetBit(start);
            runs.add(data.slice(start, end));
            start = ids.nextClearBit(end);
        }
        if (runs.isEmpty()) {
            throw new DataException(data.name() + " has no image that can be decoded");
        }
        return Dataset.concat(runs);
    }
}
