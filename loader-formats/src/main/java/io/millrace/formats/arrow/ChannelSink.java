package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.IpcWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Gathers small pieces into one write, and passes large direct ones to a channel with no copy. */
final class ChannelSink implements IpcWriter.Sink {
    private static final int BUFFER_BYTES = 128 << 10;

    private final WritableByteChannel channel;
    private final ByteBuffer gathered = ByteBuffer.allocateDirect(BUFFER_BYTES);

    ChannelSink(WritableByteChannel channel) {
        this.channel = channel;
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
        if (bytes.isDirect() && bytes.remaining() > gathered.remaining()) {
            flush();
            send(bytes);
        }
        while (bytes.hasRemaining()) {
            int length = Math.min(bytes.remaining(), gathered.remaining());
            gathered.put(gathered.position(), bytes, bytes.position(), length);
            gathered.position(gathered.position() + length);
            bytes.position(bytes.position() + length);
            if (!gathered.hasRemaining()) {
                flush();
            }
        }
    }

    void flush() throws IOException {
        send(gathered.flip());
        gathered.clear();
    }

    private void send(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }
}
