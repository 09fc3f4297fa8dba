package io.millrace.spark;

import io.millrace.schema.DataException;
import io.millrace.source.RemoteFile;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options.OpenFileOptions;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/** Ranges of a file on one of Hadoop's file systems, which do their own retrying. */
final class HadoopFile implements RemoteFile {
    private final Location location;
    // Kept, since an object store would otherwise be asked for it before each range.
    private volatile @Nullable FileStatus status;

    HadoopFile(Location location) {
        this.location = location;
    }

    @Override
    public String name() {
        return location.toString();
    }

    @Override
    public RemoteFile resolve(String name) {
        return new HadoopFile(location.resolve(name));
    }

    @Override
    public long read(long position, ByteBuffer target) throws IOException {
        try {
            FileStatus known = status;
            FileStatus file = known == null || position == 0 ? lookUp() : known;
            byte[] bytes = new byte[(int) Math.max(0, Math.min(target.remaining(), file.getLen() - position))];
            try (FSDataInputStream in = FutureIO.awaitFuture(location.fileSystem()
                    .openFile(location.path())
                    .withFileStatus(file)
                    .opt(
                            OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY,
                            OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
                    .build())) {
                in.readFully(position, bytes);
            }
            target.put(bytes);
            return file.getLen();
        } catch (FileNotFoundException e) {
            throw (IOException) new NoSuchFileException(name(), null, "there is no such file").initCause(e);
        } catch (EOFException e) {
            throw new DataException(name() + " was cut short while being read; open it again", e);
        } catch (FSError e) { // Hadoop's wrapper for an IOException of a mounted disk.
            throw new IOException(name() + " cannot be read: " + e.getMessage(), e);
        }
    }

    private FileStatus lookUp() throws IOException {
        FileStatus found = location.fileSystem().getFileStatus(location.path());
        if (!found.isFile()) {
            throw new FileNotFoundException(name());
        }
        status = found;
        return found;
    }
}
