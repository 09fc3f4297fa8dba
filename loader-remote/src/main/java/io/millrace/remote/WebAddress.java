package io.millrace.remote;

import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;

/** An {@code https} or {@code http} URL. A folder passes its query, user and password on to its files. */
final class WebAddress implements Address {
    private final String name;
    // With its question mark, or empty.
    private final String query;
    private final URI url;
    private final Optional<String> authorization;

    private WebAddress(String name, String query, Optional<String> authorization) {
        this.name = name;
        this.query = query;
        url = URI.create(name + query);
        this.authorization = authorization;
    }

    static WebAddress of(URI given) {
        URI url = URI.create(given.toASCIIString());
        if (url.getHost() == null) {
            throw new IllegalArgumentException(
                    "the URL has no valid host; write it as in https://example.com/train.mill, with"
                            + " any special characters of a password percent-encoded");
        }
        return new WebAddress(
                origin(url) + url.getRawPath().replaceAll("/+$", ""),
                url.getRawQuery() == null ? "" : "?" + url.getRawQuery(),
                Optional.ofNullable(url.getUserInfo()).map(WebAddress::basic));
    }

    /** Returns a URL's scheme, host and port. */
    static String origin(URI url) {
        return (url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort()))
                .toLowerCase(Locale.ROOT);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Address resolve(String file) {
        return new WebAddress(name + "/" + file, query, authorization);
    }

    @Override
    public URI url() {
        return url;
    }

    @Override
    public Optional<String> authorization() {
        return authorization;
    }

    private static String basic(String user) {
        String pair = user.contains(":") ? user : user + ":";
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8));
    }
}
