package io.millrace.images;

import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.source.Utf8;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;

/**
 * The files of one record of a WebDataset shard.
 *
 * @param key the path that they share, up to the first dot of their names
 * @param members the files, in their order in the shard
 */
record TarSample(Path shard, String key, List<Member> members) {
    /** The extension of a file that holds a class number. */
    static final String LABEL = "cls";

    private static final Pattern TEXT = Pattern.compile("(?s)(.*\\.)?(txt|text|json|caption|transcript)");
    private static final int BLOCK_BYTES = 512;
    private static final int MAX_LABEL_BYTES = 64;

    /**
     * A file's extension in lower case, and where it lies in its shard. Only a label comes with its {@code text}.
     *
     * @param isBadText whether the extension is one of text, and the file is not UTF-8
     */
    record Member(String extension, long position, long bytes, String text, boolean isBadText) {}

    static boolean isText(String extension) {
        return TEXT.matcher(extension).matches();
    }

    /** Lists a shard's records. As in WebDataset, hidden files and those without an extension are passed over. */
    static List<TarSample> in(Path shard) throws IOException {
        List<TarSample> samples = new ArrayList<>();
        Utf8 utf8 = new Utf8();
        try (TarFile tar = new TarFile(shard, StandardCharsets.UTF_8.name())) {
            for (TarArchiveEntry entry : tar.getEntries()) {
                String name = entry.getName();
                int start = name.lastIndexOf('/') + 1;
                int dot = name.indexOf('.', start);
                if (dot <= start || entry.isDirectory() || name.startsWith("__")) {
                    continue;
                }
                if (entry.isLink() || entry.isSymbolicLink() || entry.isSparse()) {
                    throw new DataException(shard + " has " + name + " as a link or a sparse file; pack it again, with"
                            + " tar's options --dereference and --hard-dereference");
                }
                String key = name.substring(0, dot);
                String extension = name.substring(dot + 1).toLowerCase(Locale.ROOT);
                if (samples.isEmpty() || !samples.get(samples.size() - 1).key.equals(key)) {
                    samples.add(new TarSample(shard, key, new ArrayList<>(2)));
                }
                List<Member> members = samples.get(samples.size() - 1).members;
                if (members.stream().anyMatch(member -> member.extension.equals(extension))) {
                    throw new DataException(
                            shard + " has " + name + " twice in a row; give each record a name of its own");
                }
                String text = extension.equals(LABEL) ? text(tar, entry) : "";
                boolean isBadText =
                        isText(extension) && entry.getSize() < Limits.RECORD_BYTES && !isUtf8(tar, entry, utf8);
                members.add(new Member(extension.intern(), entry.getDataOffset(), entry.getSize(), text, isBadText));
            }
            checkEnd(shard, tar.getEntries());
        } catch (DataException | FileSystemException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new DataException(shard + " is no intact tar file (" + e.getMessage() + "); copy it again", e);
        }
        return samples;
    }

    /** A tar ends with blocks of zeros. Without them it would seem whole if it were cut between two files. */
    private static void checkEnd(Path shard, List<TarArchiveEntry> entries) throws IOException {
        long end = entries.stream()
                .mapToLong(entry -> entry.getDataOffset() + entry.getSize())
                .max()
                .orElse(0);
        if (Files.size(shard) < (end + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES + BLOCK_BYTES) {
            throw new EOFException("it is cut short");
        }
    }

    private static boolean isUtf8(TarFile tar, TarArchiveEntry entry, Utf8 utf8) throws IOException {
        try (InputStream in = tar.getInputStream(entry)) {
            byte[] bytes = in.readNBytes((int) entry.getSize());
            return utf8.firstInvalid(ByteBuffer.wrap(bytes), 0, bytes.length) == Utf8.VALID;
        }
    }

    private static String text(TarFile tar, TarArchiveEntry entry) throws IOException {
        try (InputStream in = tar.getInputStream(entry)) {
            return new String(in.readNBytes(MAX_LABEL_BYTES), StandardCharsets.UTF_8).strip();
        }
    }
}
