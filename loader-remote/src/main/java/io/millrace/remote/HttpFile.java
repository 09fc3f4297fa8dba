package io.millrace.remote;

import io.millrace.schema.DataException;
import io.millrace.source.RemoteFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.System.Logger.Level;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;

/** A file that is read by HTTP range requests. It retries what may pass, and names what will not. */
final class HttpFile implements RemoteFile {
    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final int FIRST_CONTACT_RETRIES = 3;
    private static final long MAX_RETRY_AFTER_SECONDS = 60;

    private final Address address;
    private final Connections connections;

    /** A failure that may pass. It has no cause, since what the client throws can quote the URL. */
    private static final class Setback extends Exception {
        private static final long serialVersionUID = 1;

        final long pauseMillis;
        final boolean unreachable;

        Setback(String cause, long pauseMillis, boolean unreachable) {
            super(cause);
            this.pauseMillis = pauseMillis;
            this.unreachable = unreachable;
        }
    }

    HttpFile(Address address, Connections connections) {
        this.address = address;
        this.connections = connections;
    }

    @Override
    public String name() {
        return address.name();
    }

    @Override
    public RemoteFile resolve(String name) {
        return new HttpFile(address.resolve(name), connections);
    }

    /** A request that breaks off is followed by one for the rest. */
    @Override
    public long read(long position, ByteBuffer target) throws IOException {
        long origin = position - target.position();
        try {
            for (int tries = 1; ; tries++) {
                try {
                    return readRest(origin, target);
                } catch (Setback setback) {
                    boolean doubtful = setback.unreachable && !connections.answered;
                    if (tries
                            > (doubtful ? Math.min(FIRST_CONTACT_RETRIES, connections.retries) : connections.retries)) {
                        throw new IOException(
                                name() + " could not be read in " + tries + (tries == 1 ? " try: " : " tries: ")
                                        + setback.getMessage() + "; check the URL, the network and the server");
                    }
                    LOG.log(Level.DEBUG, () -> name() + ": " + setback.getMessage() + ", so it is asked again");
                    Thread.sleep(Math.max(setback.pauseMillis, Connections.pauseMillis(tries)));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while reading " + name());
        }
    }

    @Override
    public String toString() {
        return name();
    }

    /** Reads into a buffer that shows the file from {@code origin} on. A server may send less than it is asked for. */
    private long readRest(long origin, ByteBuffer target) throws IOException, InterruptedException, Setback {
        while (true) {
            // If all came and then the connection broke, the size is still to be learnt.
            int from = Math.min(target.position(), target.limit() - 1);
            Answer answer = ask(origin + from, target.position(from));
            if (answer.status() == 416) {
                return answer.fileBytes() < 0 ? origin + from : answer.fileBytes(); // The range lies past the end.
            }
            if (!answer.isRange()) {
                target.position(from);
                throw refusal(answer);
            }
            long size = answer.fileBytes() < 0 ? target.position() - from : answer.fileBytes();
            if (!target.hasRemaining() || origin + target.position() >= size) {
                return size;
            }
            if (target.position() == from) {
                throw new Setback("the server sent an empty body", 0, false);
            }
        }
    }

    private Answer ask(long position, ByteBuffer target) throws IOException, InterruptedException, Setback {
        connections.free.acquire();
        try {
            URI url = address.url();
            try {
                Answer answer = Redirects.follow(url, address.authorization(), position, target, connections.timeout);
                connections.answered = true;
                return answer;
            } catch (IOException | IllegalArgumentException e) {
                throw new Setback(
                        describe(e, url),
                        0,
                        e instanceof ConnectException
                                || e instanceof UnknownHostException
                                || e instanceof SSLException);
            }
        } finally {
            connections.free.release();
        }
    }

    /** Throws a {@link Setback} for an answer that may pass, and returns the error for any other. */
    private IOException refusal(Answer answer) throws Setback {
        int status = answer.status();
        String said = ("the server answered " + status + " " + answer.code()).strip();
        if (address.adaptsTo(answer)
                || status == 408
                || status == 429
                || status >= 500
                || answer.code().equals("RequestTimeout")) {
            long seconds = answer.header("Retry-After")
                    .filter(text -> text.matches("\\d{1,9}"))
                    .map(Long::parseLong)
                    .orElse(0L);
            throw new Setback(said, TimeUnit.SECONDS.toMillis(Math.min(seconds, MAX_RETRY_AFTER_SECONDS)), false);
        }
        return switch (status) {
            case 404, 410 -> new NoSuchFileException(name(), null, "there is no such file (" + said + ")");
            case 401, 403 ->
                new AccessDeniedException(
                        name(),
                        null,
                        said + ", as it may for wrong or expired credentials, and for a file that is not there");
            case 200, 206 ->
                new DataException(name()
                        + (answer.header("Content-Encoding").isPresent()
                                ? " comes with a Content-Encoding, so no range of it can be read; store and serve it uncompressed"
                                : " is on a server that ignores Range requests or answers with other ranges; use one that supports"
                                        + " them, such as nginx or an object store, or download the dataset"));
            default ->
                new DataException(name() + " cannot be read: " + said
                        + (status / 100 == 3 ? ", a redirect that leads nowhere, in a circle or away from HTTPS" : "")
                        + "; check the URL");
        };
    }

    private String describe(Exception failure, URI url) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (failure instanceof SocketTimeoutException) {
            return "it timed out, with nothing from the server for " + connections.timeout.toSeconds() + " s";
        }
        if (failure instanceof UnknownHostException) {
            return "the host " + failure.getMessage() + " is unknown";
        }
        if (failure instanceof ConnectException) {
            return "no connection could be made to " + WebAddress.origin(url);
        }
        // The client quotes what it cannot parse, and a server may have echoed the request.
        String words =
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return "the connection failed (" + words.split("[\"?\r\n]", 2)[0].strip() + ")";
    }
}
