package io.millrace;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.agrona.CloseHelper;

/** Hands a dataset that has just been opened to the {@link ImageImporter}, if there is anything for that to do. */
final class ImageColumns {
    private ImageColumns() {}

    /** Closes the dataset if it fails. */
    static Dataset of(Dataset opened, Format format, ReadOptions options) throws IOException {
        List<String> settings = options.settings().keySet().stream()
                .filter(setting -> ImageImporter.SETTINGS.contains(setting)
                        && !format.settings().contains(setting))
                .toList();
        boolean wanted = opened.schema().columns().stream()
                .anyMatch(column -> ImageImporter.isFiles(column) || (column.isEncoded() && !settings.isEmpty()));
        Optional<ImageImporter> importer = wanted
                ? ServiceLoader.load(ImageImporter.class, ImageImporter.class.getClassLoader())
                        .findFirst()
                : Optional.empty();
        try {
            if (importer.isEmpty() && !settings.isEmpty()) {
                throw new IllegalArgumentException(opened.name() + " is read as " + format.name()
                        + ", which has no setting \"" + settings.get(0) + "\""
                        + (wanted ? "; add loader-images to the class path" : " unless it holds encoded images"));
            }
            return importer.isPresent() ? importer.get().apply(opened, options) : opened;
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietClose(opened);
            throw e;
        }
    }
}
