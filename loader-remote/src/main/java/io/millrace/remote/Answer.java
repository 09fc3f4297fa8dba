package io.millrace.remote;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's answer to the request for a range. Its body goes to the caller's buffer, if it is that range. */
final class Answer {
    private static final Pattern RANGE =
            Pattern.compile("bytes (?:(\\d{1,18})-\\d+|\\*)/(\\d{1,18})", Pattern.CASE_INSENSITIVE);
    private static final Pattern CODE = Pattern.compile("<Code>([A-Za-z]{1,64})</Code>");
    private static final int ERROR_BYTES = 4096;
    private static final ThreadLocal<byte[]> BLOCK = ThreadLocal.withInitial(() -> new byte[64 << 10]);

    private final HttpURLConnection connection;
    private final int status;
    private final long fileBytes;
    private final boolean isRange;
    private final String code;

    /** Reads the answer to a request for what {@code target} has room for, from a position on. */
    Answer(HttpURLConnection connection, long position, ByteBuffer target) throws IOException, InterruptedException {
        this.connection = connection;
        status = connection.getResponseCode();
        if (status < 0) {
            throw new IOException("the answer is not HTTP");
        }
        Matcher range = RANGE.matcher(header("Content-Range").orElse(""));
        boolean ranged = range.matches();
        fileBytes = ranged ? Long.parseLong(range.group(2)) : -1;
        // Some stores, such as rclone's, send a range with the status 200.
        boolean inPlace = ranged
                ? status / 100 == 2 && range.group(1) != null && Long.parseLong(range.group(1)) == position
                : status == 200 && position == 0;
        isRange = inPlace
                && header("Content-Encoding").orElse("identity").equalsIgnoreCase("identity")
                && readInto(target);
        code = status < 400 ? "" : readCode();
        if (!isRange && status < 300) {
            connection.disconnect(); // What follows may be a whole file.
        } else if (status / 100 == 3) {
            connection.getInputStream().close();
        }
    }

    int status() {
        return status;
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(connection.getHeaderField(name));
    }

    /** Tells whether the body was the range, or its start, and no more. */
    boolean isRange() {
        return isRange;
    }

    /** Returns the file's size as {@code Content-Range} gives it, or -1. */
    long fileBytes() {
        return fileBytes;
    }

    /** Returns the code in an object store's error, or nothing. The rest of the body may repeat the signature. */
    String code() {
        return code;
    }

    /** Reads the body, and tells whether it fitted. Reading to its end leaves the connection for the next request. */
    private boolean readInto(ByteBuffer target) throws IOException, InterruptedException {
        InputStream body = connection.getInputStream();
        byte[] block = BLOCK.get();
        int from = target.position();
        for (int count; (count = body.read(block)) >= 0; target.put(block, 0, count)) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (count > target.remaining()) {
                return false;
            }
        }
        body.close();
        if (target.position() - from < connection.getContentLengthLong()) {
            throw new EOFException("the body was cut short");
        }
        return true;
    }

    private String readCode() throws IOException {
        try (InputStream body = connection.getErrorStream()) {
            Matcher found = CODE.matcher(
                    body == null ? "" : new String(body.readNBytes(ERROR_BYTES), StandardCharsets.ISO_8859_1));
            return found.find() ? found.group(1) : "";
        }
    }
}
