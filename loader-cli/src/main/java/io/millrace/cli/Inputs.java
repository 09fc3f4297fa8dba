package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.agrona.CloseHelper;

/** The paths and URLs that name data on the command line. */
final class Inputs {
    private static final Pattern URL = Pattern.compile("(?i)(?!file:)[a-z][a-z0-9]+://.*", Pattern.DOTALL);

    private Inputs() {}

    static boolean isUrl(String input) {
        return URL.matcher(input).matches();
    }

    /** Returns those that are no URLs. */
    static List<Path> local(List<String> inputs) {
        return inputs.stream().filter(input -> !isUrl(input)).map(Path::of).toList();
    }

    /** Returns a message without the passwords and queries of the URLs in it, which an argument may have put there. */
    static String withoutSecrets(String message) {
        return message.replaceAll("(://?)[^\\s/]*@", "$1").replaceAll("(://?[^\\s?]*)\\?[^\\s']*", "$1");
    }

    /** Opens paths and URLs as one dataset. */
    static Dataset open(List<String> inputs, ReadOptions options) throws IOException {
        if (inputs.stream().noneMatch(Inputs::isUrl)) {
            return Dataset.open(local(inputs), options);
        }
        List<Dataset> parts = new ArrayList<>();
        try {
            for (String input : inputs) {
                parts.add(isUrl(input) ? Dataset.open(url(input), options) : Dataset.open(Path.of(input), options));
            }
            return parts.size() == 1 ? parts.get(0) : Dataset.concat(parts).owning(parts);
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(parts);
            throw e;
        }
    }

    /** A bucket's keys are taken as they are written, as its own tools take them. */
    private static URI url(String input) {
        try {
            String[] parts = input.split("://|(?=/)", 3);
            return parts[0].equalsIgnoreCase("s3") && parts.length == 3
                    ? new URI(parts[0], parts[1], parts[2], null, null)
                    : new URI(input);
        } catch (URISyntaxException e) {
            // The exception is left out, since it quotes the URL with its secrets.
            throw new IllegalArgumentException("the URL is malformed at character " + (e.getIndex() + 1) + " ("
                    + e.getReason() + "); percent-encode special characters, as %20 for a space");
        }
    }
}
