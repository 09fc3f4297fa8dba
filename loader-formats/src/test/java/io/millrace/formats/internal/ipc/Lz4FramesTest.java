package io.millrace.formats.internal.ipc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.BlockSize;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.Parameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Lz4FramesTest {
    @Test
    void readsBlocksThatReferToEarlierOnes() throws IOException {
        byte[] plain = sample(1, 140_000);
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        try (OutputStream out =
                new FramedLZ4CompressorOutputStream(frames, new Parameters(BlockSize.K64, true, true, true))) {
            for (int at = 0; at < plain.length; at += 1000) {
                out.write(plain, at, 1000);
            }
        }

        assertThat(decode(frames.toByteArray())).isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 13, 65_536, 65_537, 1_000_000})
    void readsFramesOneAfterAnother(int length) throws IOException {
        byte[] first = sample(length, length);
        byte[] noise = new byte[length];
        new Random(length).nextBytes(noise);

        assertThat(decode(joined(frame(first), frame(noise)))).isEqualTo(joined(first, noise));
    }

    @Test
    void damageIsAnErrorOrChangesNothing() throws IOException {
        byte[] plain = sample(2, 3000);
        byte[] intact = frame(plain);
        for (int at = 0; at < intact.length; at++) {
            byte[] cut = Arrays.copyOf(intact, Math.max(at, 1));
            byte[] flipped = intact.clone();
            flipped[at] ^= (byte) 0xf1;

            assertThatThrownBy(() -> decode(cut)).isInstanceOf(IOException.class);
            try {
                assertThat(decode(flipped)).as("byte %d", at).isEqualTo(plain);
            } catch (IOException refused) {
                assertThat(refused).hasMessage("it is no valid LZ4 frame");
            }
        }
    }

    /** Returns noise between repeats of every length and distance. */
    private static byte[] sample(long seed, int length) {
        Random random = new Random(seed);
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        for (int at = 1; at < length; at += random.nextInt(1 << random.nextInt(10))) {
            int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(17)));
            for (int end = Math.min(length, at + 1 + random.nextInt(1 << random.nextInt(10))); at < end; at++) {
                bytes[at] = bytes[at - distance];
            }
        }
        return bytes;
    }

    private static byte[] frame(byte[] plain) throws IOException {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (OutputStream out = new LZ4FrameOutputStream(
                frame,
                LZ4FrameOutputStream.BLOCKSIZE.SIZE_256KB,
                plain.length,
                LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE,
                LZ4FrameOutputStream.FLG.Bits.CONTENT_SIZE,
                LZ4FrameOutputStream.FLG.Bits.CONTENT_CHECKSUM)) {
            out.write(plain);
        }
        return frame.toByteArray();
    }

    private static byte[] joined(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }

    private static byte[] decode(byte[] frames) throws IOException {
        return new Lz4Frames(new ByteArrayInputStream(frames)).readAllBytes();
    }
}
