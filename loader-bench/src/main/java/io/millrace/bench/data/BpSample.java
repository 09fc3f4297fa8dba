package io.millrace.bench.data;

import io.millrace.Dataset;
import io.millrace.schema.ElementType;
import io.millrace.source.AtomicFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Writes the blocks and indexes of a BP file of one step: uint8 or float32 {@code x} and int32 {@code y}, by 16 writers. */
record BpSample(AtomicFile file, Shape shape) {
    private static final int WRITERS = 16;
    private static final int INDEX_BYTES = 1 << 16;
    private static final byte TYPE_INT32 = 2;
    private static final byte TYPE_FLOAT32 = 5;
    private static final byte TYPE_UINT8 = 50;
    private static final byte TAG_DIMENSIONS = 4;
    private static final byte TAG_PAYLOAD = 6;
    private static final byte TAG_TIME = 8;

    void write(Dataset data) throws IOException {
        ByteBuffer variables = ForeignSamples.little(INDEX_BYTES).putInt(2).putLong(0);
        writeVariable(data, "x", shape.stored() == ElementType.UINT8 ? TYPE_UINT8 : TYPE_FLOAT32, variables);
        writeVariable(data, "y", TYPE_INT32, variables);

        long groupsAt = file.position();
        ByteBuffer group = text(
                text(ForeignSamples.little(INDEX_BYTES), "data").put((byte) 'n').putInt(0), "");
        group.putInt(1).putLong(0).flip();
        file.write(ForeignSamples.little(18)
                .putLong(1)
                .putLong(group.limit())
                .putShort((short) group.limit())
                .flip());
        file.write(group);
        long variablesAt = file.position();
        file.write(variables.putLong(Integer.BYTES, variables.position() - 12).flip());
        long attributesAt = file.position();
        ByteBuffer rest = ForeignSamples.little(40).putInt(0).putLong(0);
        file.write(rest.putLong(groupsAt)
                .putLong(variablesAt)
                .putLong(attributesAt)
                .put(new byte[] {0, 0, 2, 3})
                .flip());
    }

    private void writeVariable(Dataset data, String name, byte type, ByteBuffer index) throws IOException {
        int start = index.position();
        text(text(text(index.putInt(0).putInt(type), "data"), name), "")
                .put(type)
                .putLong(WRITERS);
        int rank = name.equals("x") ? 2 : 1;
        for (int writer = 0; writer < WRITERS; writer++) {
            long first = data.size() * writer / WRITERS;
            long end = data.size() * (writer + 1) / WRITERS;
            index.put((byte) 3).putInt(9 + 5 + 4 + 24 * rank);
            index.put(TAG_PAYLOAD).putLong(file.position()).put(TAG_TIME).putInt(1);
            index.put(TAG_DIMENSIONS).put((byte) rank).putShort((short) (24 * rank));
            index.putLong(end - first).putLong(data.size()).putLong(first);
            if (rank == 2) {
                index.putLong(shape.width()).putLong(shape.width()).putLong(0);
            }
            ForeignSamples.writeColumn(file, data.slice(first, end), name);
        }
        index.putInt(start, index.position() - start - Integer.BYTES);
    }

    private static ByteBuffer text(ByteBuffer out, String text) {
        return out.putShort((short) text.length()).put(text.getBytes(StandardCharsets.US_ASCII));
    }
}
