package io.millrace.formats.internal.table;

import io.millrace.formats.internal.StreamedFile;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A text file, which may be compressed or in another encoding, as UTF-8. */
public final class TextFile extends ProxyInputStream {
    /** The setting that every format of text has, and no other. */
    public static final String ENCODING = "encoding";

    /** What is said of bytes that are not valid. */
    public static final String NOT_UTF_8 = notValid(StandardCharsets.UTF_8);

    private static final int HEAD_BYTES = 4096;
    private static final int CHARS_PER_STRAY_CONTROL = 50;

    private final Path path;
    private final StreamedFile file;
    private final Charset charset;

    private TextFile(Path path, StreamedFile file, Charset charset, InputStream utf8) {
        super(utf8);
        this.path = path;
        this.file = file;
        this.charset = charset;
    }

    /**
     * Opens a file in the encoding of its byte order mark, or else of the setting {@code encoding}, or else UTF-8. Bytes
     * that are not valid are an error in any other encoding, but UTF-8 is left for the reader to check.
     */
    public static TextFile open(Request request) throws IOException {
        Charset charset;
        try {
            charset = request.setting(ENCODING).map(Charset::forName).orElse(StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw request.badSetting(ENCODING, "the name of an encoding, such as windows-1252");
        }
        return open(request.path(), charset);
    }

    /**
     * Returns the start of a file for telling its format, or nothing if it is binary.
     *
     * @param named whether its name says that it is text, which excuses a stray control character
     */
    public static Optional<String> head(Path path, boolean named) throws IOException {
        String head;
        try (TextFile text = open(path, StandardCharsets.UTF_8)) {
            head = new String(text.readNBytes(HEAD_BYTES), StandardCharsets.UTF_8);
        } catch (DataException damaged) {
            return named ? Optional.of("") : Optional.empty(); // Opening it will say what is wrong.
        }
        long controls = head.chars()
                .filter(c -> c < ' ' && c != '\t' && c != '\n' && c != '\r' && c != '\u001b')
                .count();
        return controls > (named ? 1 + head.length() / CHARS_PER_STRAY_CONTROL : 0)
                ? Optional.empty()
                : Optional.of(head);
    }

    /** Returns a file's extension in lower case, without the dot and disregarding that of its compression. */
    public static String extension(Path path) {
        String name =
                String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|bz2|xz|zstd?)$", "");
        return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
    }

    /** Returns text with a char for each byte of its UTF-8. A parser of chars can split that without decoding it. */
    public static String encode(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** Undoes {@link #encode}. */
    public static String decode(char[] utf8, int from, int to) {
        byte[] bytes = new byte[to - from];
        narrow(utf8, from, to, bytes, 0);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Copies the bytes that some chars stand for. */
    static void narrow(char[] utf8, int from, int to, byte[] target, int offset) {
        for (int at = from, next = offset; at < to; at++, next++) {
            target[next] = (byte) utf8[at];
        }
    }

    /** Returns how much of the file has been read, from 0 to 1. */
    public double share() {
        return file.share();
    }

    /** Returns this file with other text, such as its own records rearranged. Closing that closes this. */
    public TextFile replacedBy(byte[] utf8) {
        return new TextFile(path, file, charset, new ByteArrayInputStream(utf8));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
        throw e instanceof CharacterCodingException
                ? new DataException(path + ": " + notValid(charset), e).proposing(Remedy.GIVE_SETTING)
                : e;
    }

    private static TextFile open(Path path, Charset unlessMarked) throws IOException {
        StreamedFile file = StreamedFile.open(path);
        try {
            BOMInputStream bytes = BOMInputStream.builder()
                    .setInputStream(file)
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : unlessMarked;
            InputStream utf8 = charset.equals(StandardCharsets.UTF_8)
                    ? bytes
                    : ReaderInputStream.builder()
                            .setReader(new InputStreamReader(bytes, charset.newDecoder()))
                            .setCharset(StandardCharsets.UTF_8)
                            .get();
            return new TextFile(path, file, charset, utf8);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    private static String notValid(Charset charset) {
        return "it has bytes that are not valid " + charset
                + "; name the file's encoding, such as windows-1252, with the setting encoding";
    }
}
