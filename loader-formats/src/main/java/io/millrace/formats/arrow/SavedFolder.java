package io.millrace.formats.arrow;

import io.millrace.formats.internal.Json;
import io.millrace.formats.internal.table.Request;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A folder in which Hugging Face's datasets library keeps a dataset, often beside the cached results of its steps. */
final class SavedFolder {
    private static final String INFO = "dataset_info.json";
    private static final String STATE = "state.json";
    private static final String SPLITS = "dataset_dict.json";
    private static final int MAX_JSON_BYTES = 64 << 20;

    private SavedFolder() {}

    static boolean recognizes(Path folder) throws IOException {
        return Files.isRegularFile(folder.resolve(SPLITS))
                || (Files.isRegularFile(folder.resolve(INFO))
                        && !arrowFiles(folder).isEmpty());
    }

    /** Returns the files of the dataset itself, in order. */
    static List<Path> files(Path folder) throws IOException {
        if (Files.exists(folder.resolve(SPLITS))) {
            List<?> splits = Json.items(json(folder.resolve(SPLITS)).get("splits"));
            throw new DataException(folder + " holds the splits " + splits + "; open the folder of one, such as "
                    + folder + folder.getFileSystem().getSeparator() + (splits.isEmpty() ? "train" : splits.get(0)));
        }
        if (Files.exists(folder.resolve(STATE))) {
            return listed(folder);
        }
        if (json(folder.resolve(INFO)).get("splits") instanceof Map<?, ?> splits && splits.size() > 1) {
            throw new DataException(
                    folder + " holds the splits " + splits.keySet() + "; give a glob for the files of one, such as "
                            + folder.resolve("*-" + splits.keySet().iterator().next() + "*.arrow"));
        }
        return arrowFiles(folder);
    }

    private static List<Path> listed(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Object entry : Json.items(json(folder.resolve(STATE)).get("_data_files"))) {
            String name = entry instanceof Map<?, ?> members ? String.valueOf(members.get("filename")) : "";
            if (!name.matches("[\\w.-]+\\.arrow") || !Files.isRegularFile(folder.resolve(name))) {
                throw new DataException(folder.resolve(STATE) + " lists " + Request.quote(name)
                        + ", which is not in its folder; copy the folder again");
            }
            files.add(folder.resolve(name));
        }
        if (files.isEmpty()) {
            throw new DataException(
                    folder.resolve(STATE) + " lists no files; name the Arrow files to read, or give a glob");
        }
        return files;
    }

    private static List<Path> arrowFiles(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file ->
                            String.valueOf(file.getFileName()).matches("(?!cache-\\p{XDigit}{16}|\\.).*\\.arrow"))
                    .sorted()
                    .toList();
        }
    }

    private static Map<?, ?> json(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Json.parse(new String(in.readNBytes(MAX_JSON_BYTES), StandardCharsets.UTF_8));
        } catch (IllegalArgumentException e) {
            throw new DataException(file + " is no valid JSON; copy the folder again", e);
        }
    }
}
