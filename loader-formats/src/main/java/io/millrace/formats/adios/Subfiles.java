package io.millrace.formats.adios;

import io.millrace.schema.DataException;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** The files that hold a BP file's data: itself, or {@code NAME.bp.dir/NAME.bp.K}. Each is opened on first use. */
final class Subfiles implements Closeable {
    static final int MAIN_FILE = -1;
    static final String FOLDER_SUFFIX = ".dir";

    private final Path path;
    private final Access access;
    private final @Nullable LongDouble longDouble;
    private final Map<Integer, DataFile> files = new HashMap<>();
    private volatile boolean closed;

    Subfiles(Path path, Access access, @Nullable LongDouble longDouble) {
        this.longDouble = longDouble;
        this.path = path;
        this.access = access;
    }

    /** Returns the file that a folder of subfiles belongs to, which may be lost. */
    static Path mainFileOf(Path folder) throws DataException {
        String name = String.valueOf(folder.getFileName());
        if (!name.endsWith(FOLDER_SUFFIX)) {
            throw new DataException(
                    folder + " is no folder of BP subfiles, whose name would end with " + FOLDER_SUFFIX);
        }
        return folder.resolveSibling(name.substring(0, name.length() - FOLDER_SUFFIX.length()));
    }

    Path path() {
        return path;
    }

    /** Returns the layout of some long doubles, if the user named one or the values tell. */
    Optional<LongDouble> layoutOf(ByteBuffer longDoubles) {
        return Optional.ofNullable(longDouble).or(() -> LongDouble.of(longDoubles));
    }

    /** Returns a subfile by its number, or the {@link #MAIN_FILE}. */
    synchronized DataFile file(int subfile) throws IOException {
        checkOpen();
        DataFile file = files.get(subfile);
        if (file == null) {
            file = subfile == MAIN_FILE ? DataFile.open(path, access) : openSubfile(subfile);
            files.put(subfile, file);
        }
        return file;
    }

    /** Returns the numbers of the subfiles that exist, in order. */
    List<Integer> subfiles() throws IOException {
        if (!Files.isDirectory(folder())) {
            return List.of();
        }
        Pattern pattern = Pattern.compile(Pattern.quote(path.getFileName() + ".") + "(0|[1-9][0-9]{0,8})");
        try (Stream<Path> listed = Files.list(folder())) {
            return listed.map(file -> pattern.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> Integer.valueOf(name.group(1)))
                    .sorted()
                    .toList();
        }
    }

    /** Returns the paths of the subfiles that exist. */
    List<Path> subfilePaths() throws IOException {
        return subfiles().stream().map(this::pathOf).toList();
    }

    void checkOpen() {
        if (closed) {
            throw new IllegalStateException(path + " is closed");
        }
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        BlockCache.SHARED.removeIf(Payload::isClosed);
        CloseHelper.closeAll(files.values());
    }

    private Path folder() {
        return path.resolveSibling(path.getFileName() + FOLDER_SUFFIX);
    }

    private Path pathOf(int subfile) {
        return folder().resolve(path.getFileName() + "." + Integer.toUnsignedString(subfile));
    }

    private DataFile openSubfile(int subfile) throws IOException {
        Path file = pathOf(subfile);
        if (!Files.exists(file)) {
            throw new DataException(path + " keeps data in " + file + ", which is missing; copy that folder along"
                    + " with the file and rename neither, or save the rest with `millrace recover`");
        }
        return DataFile.openShard(file, access);
    }
}
