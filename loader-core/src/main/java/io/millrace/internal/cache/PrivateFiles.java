package io.millrace.internal.cache;

import io.millrace.internal.io.Interrupts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;

/** Makes the cache's folder and files, for their owner alone. */
final class PrivateFiles {
    private static final Set<PosixFilePermission> FOLDER = PosixFilePermissions.fromString("rwx------");
    private static final FileAttribute<?> FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private PrivateFiles() {}

    /** Returns this user's folder within another, such as {@code /tmp}, that anyone may write to. */
    static Path folderIn(Path parent) throws IOException {
        if (!parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            throw new IOException("the cache in " + parent + " needs a POSIX file system, as on Linux or macOS");
        }
        if (Files.exists(parent) && !Files.isDirectory(parent)) {
            throw new NotDirectoryException(parent.toString());
        }
        Path real = Files.exists(parent)
                ? parent.toRealPath()
                : Files.createDirectories(parent, PosixFilePermissions.asFileAttribute(FOLDER))
                        .toRealPath();
        UserPrincipal user = user(real);
        Path folder = real.resolve("millrace-cache-" + user.getName());
        if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(FOLDER));
        }
        PosixFileAttributes found = Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (!found.isDirectory() || !found.owner().equals(user)) {
            throw new IOException(folder + " is not a folder that belongs to " + user.getName()
                    + ", so others could read the cache; remove it, or put the cache elsewhere");
        }
        return Files.setPosixFilePermissions(folder, FOLDER);
    }

    /** Opens a file for reading and writing, and creates it if need be. */
    static FileChannel open(Path path) throws IOException {
        return FileChannel.open(
                path, Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE), FILE);
    }

    /** Makes a file at least so long, with a hole where nothing has been written. */
    static void grow(Path path, long length) throws IOException {
        if (path.toFile().length() < length) {
            open(path).close();
            write(path, ByteBuffer.allocate(1), length - 1);
        }
    }

    /** Writes a buffer, from 0 to its limit, into a file that exists. */
    static void write(Path path, ByteBuffer source, long position) throws IOException {
        Interrupts.survive(() -> {
            try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                for (source.position(0); source.hasRemaining(); ) {
                    file.write(source, position + source.position());
                }
                return source;
            }
        });
    }

    /** In a container the user may have no name, but a new file still has an owner. */
    private static UserPrincipal user(Path folder) throws IOException {
        Path probe = Files.createTempFile(folder, ".millrace", null);
        try {
            return Files.getOwner(probe);
        } finally {
            Files.delete(probe);
        }
    }
}
