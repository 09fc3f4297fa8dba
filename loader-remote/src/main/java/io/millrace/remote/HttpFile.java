package io.millrace.remote;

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
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A file that is read by HTTP range requests. It retries what may pass, and names what will not. */
final class HttpFile implements RemoteFile {
    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final int FIRST_CONTACT_RETRIES = 3;
    private static final int MAX_REDIRECTS = 8;
    private static final long MAX_RETRY_AFTER_MILLIS = 60_000;

    private final Address address;
    private final Connections connections;
    // Where redirects led last time. It is asked directly for as long as it answers.
    private volatile @Nullable URI redirected;

    /** A failure that may pass. It has no cause, since what the client throws can quote the URL. */
    private static final class TransientFailure extends Exception {
        private static final long serialVersionUID = 1;

        final long pauseMillis;
        final int retries;

        TransientFailure(String cause, long pauseMillis, int retries) {
            super(cause);
            this.pauseMillis = pauseMillis;
            this.retries = retries;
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

    /** A request that breaks off is followed by one for the rest. Only failures that bring nothing count. */
    @Override
    public long read(long position, ByteBuffer target) throws IOException {
        long origin = position - target.position();
        try {
            for (int tries = 1; ; tries++) {
                int before = target.position();
                try {
                    return readRest(origin, target);
                } catch (TransientFailure failure) {
                    tries = target.position() > before ? 1 : tries;
                    if (tries > failure.retries) {
                        throw new IOException(name() + " could not be read in " + tries
                                + (tries == 1 ? " try: " : " tries: ") + failure.getMessage()
                                + "; check the URL, the network and the server");
                    }
                    LOG.log(Level.DEBUG, () -> name() + ": " + failure.getMessage() + ", so it is asked again");
                    Thread.sleep(Math.max(failure.pauseMillis, Connections.pauseMillis(tries)));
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
    private long readRest(long origin, ByteBuffer target) throws IOException, InterruptedException, TransientFailure {
        while (true) {
            // If all came and then the connection broke, the size is still to be learnt.
            int from = Math.min(target.position(), target.limit() - 1);
            URI known = redirected;
            Response response = ask(known, origin + from, target.position(from));
            if (response.status == 416) { // The range lies past the end.
                return response.fileBytes < 0 ? origin + from : response.fileBytes;
            }
            if (response.isRange) {
                long size = response.fileBytes < 0 ? target.position() - from : response.fileBytes;
                if (!target.hasRemaining() || origin + target.position() >= size) {
                    return size;
                }
                if (target.position() == from) {
                    throw new TransientFailure("the server sent an empty body", 0, connections.retries);
                }
            } else {
                target.position(from);
                IOException refusal = refusal(response);
                if (known == null) {
                    throw refusal;
                }
            }
        }
    }

    /** Sends a request, to where redirects are known to lead if that is given, and follows any further ones. */
    private Response ask(@Nullable URI known, long position, ByteBuffer target)
            throws IOException, InterruptedException, TransientFailure {
        connections.free.acquire();
        try {
            URI first = address.url();
            URI url = known == null ? first : known;
            for (int redirects = 0; ; redirects++) {
                Response response = send(first, url, position, target);
                URI next = redirects < MAX_REDIRECTS ? Redirects.next(first, response) : null;
                if (next == null) {
                    redirected = response.isRange && !url.equals(first) ? url : null;
                    return response;
                }
                url = next;
            }
        } finally {
            connections.free.release();
        }
    }

    private Response send(URI first, URI url, long position, ByteBuffer target)
            throws InterruptedException, TransientFailure {
        try {
            boolean trusted = url.equals(first) || Redirects.isSameServer(first, url);
            Response response = Response.get(
                    url, trusted ? address.authorization() : Optional.empty(), position, target, connections.timeout);
            connections.answered = true;
            return response;
        } catch (IOException | IllegalArgumentException e) {
            redirected = null;
            boolean likelyWrongUrl = !connections.answered
                    && (e instanceof ConnectException
                            || e instanceof UnknownHostException
                            || e instanceof SSLException);
            throw new TransientFailure(
                    describe(e, url),
                    0,
                    Math.min(connections.retries, likelyWrongUrl ? FIRST_CONTACT_RETRIES : Integer.MAX_VALUE));
        }
    }

    /** Throws for a response that may pass, and returns the error for any other. */
    private IOException refusal(Response response) throws TransientFailure {
        int status = response.status;
        String said = ("the server answered " + status + " " + response.code).strip();
        if (address.adaptsTo(response)
                || status == 408
                || status == 429
                || status >= 500
                || response.code.equals("RequestTimeout")) {
            throw new TransientFailure(
                    said, Math.min(response.retryAfterMillis(), MAX_RETRY_AFTER_MILLIS), connections.retries);
        }
        if (response.isWebPage()) {
            return new NoSuchFileException(
                    name(),
                    null,
                    "the server answered with a web page, such as a login or a listing, and not with a file");
        }
        return switch (status) {
            case 404, 410 -> new NoSuchFileException(name(), null, "there is no such file (" + said + ")");
            case 401, 403 ->
                new AccessDeniedException(
                        name(),
                        null,
                        said + ", as it may for wrong or expired credentials, and for a file that is not there");
            case 200, 206 ->
                new IOException(name()
                        + (response.isEncoded()
                                ? " comes with a Content-Encoding, so no range of it can be read; store and serve it uncompressed"
                                : " is on a server that ignores Range requests or answers with other ranges; use one that supports"
                                        + " them, such as nginx or an object store, or download the dataset"));
            default ->
                new IOException(name() + " cannot be read: " + said
                        + (status / 100 == 3 ? ", a redirect that leads nowhere, in a circle or away from HTTPS" : "")
                        + "; check the URL");
        };
    }

    private String describe(Exception failure, URI url) {
        if (failure instanceof SocketTimeoutException) {
            return "it timed out, with nothing from the server for " + connections.timeout.toSeconds() + " s";
        }
        if (failure instanceof UnknownHostException) {
            return "the host " + failure.getMessage() + " is unknown";
        }
        if (failure instanceof ConnectException) {
            return "no connection could be made to " + WebAddress.origin(url);
        }
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        // The client quotes what it cannot parse, and a server may have echoed the request.
        String words =
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        return "the connection failed (" + words.split("[\"?\r\n]", 2)[0].strip() + ")";
    }
}
