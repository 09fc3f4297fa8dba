package io.millrace.remote;

import io.millrace.source.RemoteFile;
import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Opens the URLs of this module. Programs call {@link io.millrace.Dataset#open(URI)} instead. */
public final class UrlProvider implements RemoteFile.Provider {
    private static final String SDK_CLASS = "software.amazon.awssdk.services.s3.presigner.S3Presigner";

    /** For the service loader. */
    public UrlProvider() {}

    @Override
    public Optional<RemoteFile> find(URI url, Map<String, String> settings) throws IOException {
        return switch (String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT)) {
            case "https", "http" -> Optional.of(new HttpFile(WebAddress.of(url), Connections.of(settings)));
            case "s3" -> {
                Connections connections = Connections.of(settings);
                checkSdk();
                yield Optional.of(new HttpFile(S3Address.of(url), connections));
            }
            default -> Optional.empty();
        };
    }

    private static void checkSdk() {
        try {
            Class.forName(SDK_CLASS, false, UrlProvider.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException(
                    "reading s3:// needs the AWS SDK; add software.amazon.awssdk:s3 to the class path", e);
        }
    }
}
