package io.millrace.formats.numpy;

import io.millrace.formats.internal.arrays.ArraySet;
import io.millrace.formats.internal.arrays.Checksum;
import io.millrace.formats.internal.arrays.StoredArray;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import io.millrace.source.DataFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** The {@code .npy} entries of a zip file. Stored ones stay in place and are checked on first use; compressed ones go to temporary files. */
final class Archive implements Closeable {
    static final String EXTENSION = ".npy";

    private static final int CHECKSUM_BLOCK_BYTES = 1 << 16;

    private final ArraySet set;
    private final Path path;
    private final ZipFile zip;
    private final Map<String, ZipArchiveEntry> entries = new LinkedHashMap<>();

    Archive(ArraySet set) throws IOException {
        this.set = set;
        path = set.input().path();
        DataChannel channel = DataChannel.open(path);
        try {
            zip = ZipFile.builder().setSeekableByteChannel(channel).get();
        } catch (IOException | IllegalArgumentException e) {
            channel.close();
            throw damaged(path + " has no readable zip directory", e);
        }
        for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
            String name = entry.getName();
            if (name.endsWith(EXTENSION) && !name.startsWith("__MACOSX/")) {
                entries.put(name.substring(0, name.length() - EXTENSION.length()), entry);
            }
        }
    }

    /** Returns the arrays' names, of which there is at least one. */
    List<String> names() throws DataException {
        if (entries.isEmpty()) {
            throw new DataException(path + " holds no .npy arrays; write it with numpy.savez");
        }
        return List.copyOf(entries.keySet());
    }

    NpyHeader header(String name) throws IOException {
        try (InputStream in = stream(entry(name))) {
            return NpyHeader.read(label(entry(name)), name, in, set.options().types());
        } catch (DataException e) {
            throw entries.size() == 1
                    ? e
                    : new DataException(e.getMessage() + ", or leave it out of the setting arrays", e)
                            .proposing(Remedy.GIVE_SETTING);
        }
    }

    StoredArray array(String name, NpyHeader header) throws IOException {
        ZipArchiveEntry entry = entry(name);
        if (entry.getMethod() == ZipEntry.STORED) {
            long length = Math.min(entry.getCompressedSize(), set.input().size() - entry.getDataOffset());
            Checksum crc = new Checksum(() -> checkCrc(entry, crcOf(set.input(), entry.getDataOffset(), length)));
            return header.arrayIn(set.input(), entry.getDataOffset(), length, crc, set);
        }
        try (CheckedInputStream in = new CheckedInputStream(stream(entry), new CRC32())) {
            DataFile unpacked = set.unpack(label(entry), in, entry.getSize());
            checkCrc(entry, in.getChecksum().getValue());
            return header.arrayIn(unpacked, 0, unpacked.size(), Checksum.NONE, set);
        }
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    private ZipArchiveEntry entry(String name) {
        return Objects.requireNonNull(entries.get(name));
    }

    private InputStream stream(ZipArchiveEntry entry) throws DataException {
        int method = entry.getMethod();
        if ((method != ZipEntry.STORED && method != ZipEntry.DEFLATED) || !zip.canReadEntryData(entry)) {
            throw new DataException(label(entry) + " is encrypted, or compressed otherwise than by deflate (method "
                    + method + "); write it with numpy.savez or numpy.savez_compressed");
        }
        try {
            return zip.getInputStream(entry);
        } catch (IOException | IllegalArgumentException e) {
            throw damaged(label(entry) + " cannot be found", e);
        }
    }

    private void checkCrc(ZipArchiveEntry entry, long found) throws DataException {
        if (found != entry.getCrc()) {
            throw new DataException(label(entry) + " has the CRC-32 " + Long.toHexString(found) + " instead of "
                    + Long.toHexString(entry.getCrc()) + "; it is damaged, so restore the file from a copy");
        }
    }

    private static long crcOf(DataFile file, long position, long length) throws IOException {
        CRC32 crc = new CRC32();
        ByteBuffer block = ByteBuffer.allocate(CHECKSUM_BLOCK_BYTES);
        for (long done = 0; done < length; done += block.limit()) {
            file.read(position + done, block.clear().limit((int) Math.min(block.capacity(), length - done)));
            crc.update(block.flip());
        }
        return crc.getValue();
    }

    private String label(ZipArchiveEntry entry) {
        return path + " (" + entry.getName() + ")";
    }

    private static DataException damaged(String fault, Exception cause) {
        return new DataException(fault + "; it looks cut short or damaged, so copy it again", cause);
    }
}
