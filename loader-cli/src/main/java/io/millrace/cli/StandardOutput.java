package io.millrace.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;

/** Standard output that, unlike {@code System.out}, reports failures, and tells a closed pipe from a full disk. */
final class StandardOutput extends OutputStream {
    private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);

    /** The reader has seen enough, as {@code head} does. */
    static final class ClosedException extends IOException {
        private static final long serialVersionUID = 1;

        ClosedException(IOException cause) {
            super(cause);
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            throw explained(e);
        }
    }

    /** Returns a channel that writes direct buffers with no copy, unless a screen would show them. */
    WritableByteChannel channel() {
        if (isScreen(Path.of("/dev/stdout"))) {
            throw new IllegalArgumentException("the output is binary; send it to a file or a pipe");
        }
        return new WritableByteChannel() {
            @Override
            public int write(ByteBuffer bytes) throws IOException {
                try {
                    return out.getChannel().write(bytes);
                } catch (IOException e) {
                    throw explained(e);
                }
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        };
    }

    /** Tells whether a device's name is that of a terminal. */
    static boolean isScreen(Path device) {
        try {
            return device.toRealPath().toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return false;
        }
    }

    private IOException explained(IOException cause) {
        return isPipe()
                ? new ClosedException(cause)
                : new IOException("standard output could not be written: " + cause.getMessage(), cause);
    }

    /** A pipe has no position. The error's own text cannot be used, since it depends on the locale. */
    private boolean isPipe() {
        try {
            return out.getChannel().position() < 0;
        } catch (IOException e) {
            return true;
        }
    }
}
