package io.millrace.remote;

import java.io.IOException;
import java.net.URI;
import java.util.Optional;

/** Where a file or folder is, and what lets one read it. For many threads. */
interface Address {
    /** Returns the address without its secrets. */
    String name();

    Address resolve(String name);

    /** Returns the URL to ask now, which may hold secrets. */
    URI url() throws IOException;

    /** Returns the {@code Authorization} header for the server of that URL. */
    Optional<String> authorization();

    /** Takes a response that is a failure, and tells whether {@link #url} has learnt from it to do better. */
    default boolean adaptsTo(Response failure) {
        return false;
    }
}
