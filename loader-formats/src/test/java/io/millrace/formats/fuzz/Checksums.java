package io.millrace.formats.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.source.Fingerprint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Gives changed input the checksums that a writer would, so that it reaches the parser behind them. */
final class Checksums {
    private static final int PAGE_BYTES = 16 << 10;
    private static final int TRAILER_BYTES = 16;
    private static final int CHUNK_ENTRY_BYTES = 12;

    private Checksums() {}

    /** Repairs the header, the chunks and the footer, each as far as its lengths lead to places in the file. */
    static byte[] mill(byte[] input) {
        ByteBuffer file = ByteBuffer.wrap(input.clone()).order(ByteOrder.LITTLE_ENDIAN);
        int trailer = input.length - TRAILER_BYTES;
        whileWithin(() -> {
            int position = align(16 + file.getInt(12) + 4);
            seal(file, 0, position);
            for (int chunk = 0; ; chunk++) {
                int bodyBytes = file.getInt(position + 20);
                int pages = (file.slice(position, bodyBytes).limit() + PAGE_BYTES - 1) / PAGE_BYTES;
                int body = position + align(24 + 4 * pages + 4);
                if (!new String(input, position, 8, ISO_8859_1).equals("MILLCHNK")) {
                    return;
                }
                for (int page = 0; page < pages; page++) {
                    int at = page * PAGE_BYTES;
                    file.putInt(position + 24 + 4 * page, crc(file, body + at, Math.min(PAGE_BYTES, bodyBytes - at)));
                }
                int headChecksum = seal(file, position, body);
                int entry = chunk * CHUNK_ENTRY_BYTES;
                whileWithin(() -> {
                    int footer = trailer - file.getInt(trailer);
                    file.putInt(footer + 4 + file.getInt(footer) + 12 + entry + 8, headChecksum);
                });
                position = body + bodyBytes;
            }
        });
        whileWithin(() -> file.putInt(trailer + 4, crc(file, trailer - file.getInt(trailer), file.getInt(trailer))));
        return file.array();
    }

    static byte[] manifest(byte[] input) {
        String text = new String(input, ISO_8859_1);
        int end = text.lastIndexOf("crc32c ");
        return end < 0
                ? input
                : (text.substring(0, end) + "crc32c " + HexFormat.of().toHexDigits(crc(ByteBuffer.wrap(input), 0, end))
                                + "\n")
                        .getBytes(ISO_8859_1);
    }

    static byte[] savedText(byte[] input) {
        String text = new String(input, UTF_8);
        int end = text.lastIndexOf("\nend ") + 1;
        List<String> lines = text.substring(0, end).lines().skip(1).toList();
        Fingerprint hash = new Fingerprint();
        try {
            lines.forEach(line -> hash.add(line.translateEscapes()));
        } catch (IllegalArgumentException badEscape) {
            return input;
        }
        return end == 0
                ? input
                : (text.substring(0, end) + "end " + HexFormat.of().toHexDigits(hash.value())).getBytes(UTF_8);
    }

    /** Puts an input that is no archive into one, as a compressed member. */
    static byte[] npz(byte[] input) throws IOException {
        if (input.length == 0 || input[0] == 'P') {
            return input;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream archive = new ZipOutputStream(bytes)) {
            ZipEntry member = new ZipEntry("x.npy");
            member.setTime(0);
            archive.putNextEntry(member);
            archive.write(input);
        }
        return bytes.toByteArray();
    }

    private static void whileWithin(Runnable repair) {
        try {
            repair.run();
        } catch (IndexOutOfBoundsException outside) {
            // The rest stays as it is, for the parser to refuse.
        }
    }

    private static int seal(ByteBuffer file, int from, int to) {
        int checksum = crc(file, from, to - 4 - from);
        file.putInt(to - 4, checksum);
        return checksum;
    }

    private static int crc(ByteBuffer file, int position, int length) {
        CRC32C crc = new CRC32C();
        crc.update(file.slice(position, length));
        return (int) crc.getValue();
    }

    private static int align(int bytes) {
        return (bytes + 63) & -64;
    }
}
