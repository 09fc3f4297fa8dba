package io.millrace;

import io.millrace.internal.remote.RemoteOpener;
import io.millrace.source.RemoteFile;
import io.millrace.source.Source;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Opens datasets in a store of your own, through the cache that {@link Dataset#open(URI)} uses. Implement {@link
 * RemoteFile} for the store.
 */
public final class RemoteDatasets {
    private RemoteDatasets() {}

    /** Opens a {@code .mill} file or a dataset folder. */
    public static Dataset open(RemoteFile location, ReadOptions options) throws IOException {
        return open(location, null, options);
    }

    /** Opens a folder as it was when it had a given manifest, whatever has been appended since. */
    public static Dataset open(RemoteFile folder, @Nullable Manifest manifest, ReadOptions options) throws IOException {
        Source source = RemoteOpener.open(
                folder,
                manifest == null ? null : manifest.contents(),
                options.cache(),
                options.cacheSize(),
                options.access());
        return Formats.typed(Dataset.of(source), options);
    }

    /** Describes a {@code .mill} file as a folder of one shard. It reads only the header and the footer, and caches nothing. */
    public static Manifest describe(RemoteFile file) throws IOException {
        return new Manifest(RemoteOpener.describe(file));
    }

    /** Implements {@link Dataset#open(URI, ReadOptions)}. Its messages leave out the parts of a URL that can be secret. */
    static Dataset open(URI url, ReadOptions options) throws IOException {
        String scheme = Objects.requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
        if (scheme.equals("file")) {
            return Dataset.open(Path.of(url), options);
        }
        for (RemoteFile.Provider provider :
                ServiceLoader.load(RemoteFile.Provider.class, RemoteFile.class.getClassLoader())) {
            Optional<RemoteFile> found = provider.find(url, options.settings());
            if (found.isPresent()) {
                return open(found.get(), options);
            }
        }
        throw new IllegalArgumentException(
                Set.of("https", "http", "s3").contains(scheme)
                        ? "reading " + scheme
                                + ":// needs the module io.millrace:loader-remote; add it to the class path"
                        : "a dataset's URL starts with https://, http://, s3:// or file://, not with \"" + scheme
                                + "\"");
    }
}
