package io.millrace.bench.jobs;

import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.SplittableRandom;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The guard's yardstick, which shares no code with the loader: on one thread, it copies a tensor's worth of bytes for
 * each record from a random place in the workload's file. A step is a batch.
 */
final class CopyLoop implements Job {
    private final UnsafeBuffer file;
    private final UnsafeBuffer batch;
    private final int records;
    private final int rowBytes;
    private final SplittableRandom random = new SplittableRandom(1);

    CopyLoop(Shape shape) throws IOException {
        try (FileChannel channel = FileChannel.open(Samples.mill(shape))) {
            file = new UnsafeBuffer(channel.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(channel.size(), 1 << 30)));
        }
        records = shape.batchSize();
        rowBytes = shape.width() * shape.tensor().bytes();
        batch = new UnsafeBuffer(ByteBuffer.allocateDirect(records * rowBytes));
    }

    @Override
    public long step() {
        for (int row = 0; row < records; row++) {
            batch.putBytes(row * rowBytes, file, random.nextInt(file.capacity() - rowBytes), rowBytes);
        }
        return records;
    }
}
