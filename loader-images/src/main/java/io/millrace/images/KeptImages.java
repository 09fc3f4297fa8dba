package io.millrace.images;

import io.millrace.schema.Schema;
import io.millrace.source.Fingerprint;
import io.millrace.source.ImageCodec;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import io.millrace.source.ValueLayout;
import java.io.IOException;
import java.util.function.Consumer;
import org.agrona.concurrent.UnsafeBuffer;

/** A column of files as an encoded column. The files stay where they are, and their source stays its owner's to close. */
record KeptImages(FileColumn files, Survey survey, Schema schema) implements Source {
    @Override
    public String name() {
        return files.source().name();
    }

    @Override
    public long size() {
        return files.size();
    }

    @Override
    public long fingerprint() throws IOException {
        return new Fingerprint()
                .add(schema.toString())
                .add(files.source().fingerprint())
                .value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        Spans found = spans.state(this) instanceof Spans kept ? kept : spans.keep(this, Spans.ofFiles(files.column()));
        found.loadSlice(files.source(), files.index(), spans.ids(), from, to, spans.wantsBytes());
        for (int entry = from; entry < to; entry++) {
            ImageCodec.Header header = survey.header((int) spans.id(entry));
            spans.setSize(entry, 0, header.height());
            spans.setSize(entry, 1, header.width());
            spans.setSize(entry, ValueLayout.IMAGE_ORIENTATION, header.orientation());
            spans.setSize(entry, ValueLayout.IMAGE_SIZES - 1, found.byteLength(entry));
            if (!spans.wantsBytes()) {
                spans.place(entry, 0);
            } else if (found.hasCopies()) { // The next load writes over them, perhaps before the spans have been read.
                found.buffer(entry).getBytes(found.offset(entry), spans.allocate(entry), found.byteLength(entry));
            } else {
                spans.place(entry, (UnsafeBuffer) found.buffer(entry), found.offset(entry));
            }
        }
        found.confirm();
    }

    @Override
    public RangeIndex chunks() throws IOException {
        return files.source().chunks();
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        files.source().readAhead(from, to);
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        files.source().verify(damage);
    }

    @Override
    public void close() {}
}
