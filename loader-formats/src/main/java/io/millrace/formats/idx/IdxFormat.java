package io.millrace.formats.idx;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.internal.StreamedFile;
import io.millrace.formats.internal.arrays.ArraySet;
import io.millrace.schema.DataException;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** An IDX file, whose first axis is the records. A compressed one is unpacked to a temporary file. */
public final class IdxFormat implements Format {
    @Override
    public String name() {
        return "IDX";
    }

    /** The magic number is mostly zeros, so a plain file is certain only if its length agrees too. */
    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        boolean compressed = StreamedFile.isCompressed(head);
        ByteBuffer start = StreamedFile.unpackedHead(path, head);
        if (IdxHeader.recognizes(start) && (compressed || fillsFile(path, start))) {
            return Match.CERTAIN;
        }
        if (head.hasRemaining() && path.toString().matches(".*[-.]idx\\d+-[a-z]+(\\.gz)?")) {
            return Match.LIKELY;
        }
        return IdxHeader.recognizes(start) ? Match.POSSIBLE : Match.NO;
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        return ArraySet.open(path, options, set -> {
            DataFile file = set.input();
            ByteBuffer head = file.read(0, Math.min(file.size(), IdxHeader.MAX_BYTES));
            IdxHeader header = IdxHeader.parse(path, StreamedFile.unpackedHead(path, head));
            if (StreamedFile.isCompressed(head)) {
                try (InputStream in = StreamedFile.open(path)) {
                    file = set.unpack(path.toString(), in, header.fileBytes());
                }
            } else if (file.size() != header.fileBytes()) {
                throw new DataException(path + ": its header calls for " + header.fileBytes() + " bytes but it has "
                        + file.size() + "; it looks cut short or damaged, so copy it again");
            }
            set.add(header.arrayIn(file));
        });
    }

    private static boolean fillsFile(Path path, ByteBuffer head) throws IOException {
        try {
            return IdxHeader.parse(path, head).fileBytes() == Files.size(path);
        } catch (DataException e) {
            return false;
        }
    }
}
