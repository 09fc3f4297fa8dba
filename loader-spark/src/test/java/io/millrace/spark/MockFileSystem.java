package io.millrace.spark;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * The scheme {@code mock:} over the local disk. Like the weakest real file systems, it can create a file exclusively
 * but cannot rename one over another.
 */
public final class MockFileSystem extends FileSystem {
    static final List<String> OPENED = new CopyOnWriteArrayList<>();

    /** Asked with a file's name before it is renamed. */
    static volatile Predicate<String> failsToRename = name -> false;

    static String uri(java.nio.file.Path local) {
        return "mock:" + local.toUri().getPath();
    }

    @Override
    public URI getUri() {
        return URI.create("mock:///");
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        FSDataInputStream in =
                getLocal(getConf()).getRaw().open(new Path(local(path).toUri()));
        OPENED.add(path.getName());
        return in;
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        Files.createDirectories(local(path).getParent());
        try {
            return new FSDataOutputStream(
                    overwrite
                            ? Files.newOutputStream(local(path))
                            : Files.newOutputStream(local(path), StandardOpenOption.CREATE_NEW),
                    null);
        } catch (java.nio.file.FileAlreadyExistsException e) {
            throw new FileAlreadyExistsException(path.toString());
        }
    }

    @Override
    public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        if (failsToRename.test(from.getName())) {
            throw new IOException("planned failure");
        }
        return !exists(to) && local(from).toFile().renameTo(local(to).toFile());
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        return Files.deleteIfExists(local(path));
    }

    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
        getFileStatus(folder);
        try (Stream<java.nio.file.Path> files = Files.list(local(folder))) {
            return files.map(file -> status(new Path(folder, file.getFileName().toString())))
                    .toArray(FileStatus[]::new);
        }
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        if (!Files.exists(local(path))) {
            throw new FileNotFoundException(path.toString());
        }
        return status(path);
    }

    @Override
    public boolean mkdirs(Path path, FsPermission permission) throws IOException {
        return Files.isDirectory(Files.createDirectories(local(path)));
    }

    @Override
    public void setWorkingDirectory(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path("mock:/");
    }

    private static FileStatus status(Path path) {
        var file = local(path).toFile();
        return new FileStatus(file.length(), file.isDirectory(), 1, 1 << 20, file.lastModified(), path);
    }

    private static java.nio.file.Path local(Path path) {
        return new java.io.File(path.toUri().getPath()).toPath();
    }
}
