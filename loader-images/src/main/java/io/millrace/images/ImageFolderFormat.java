package io.millrace.images;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ImageImporter;
import io.millrace.Manifest;
import io.millrace.ReadOptions;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A folder of images with a subfolder per class. Its columns are {@code image}, uint8 of shape (height, width,
 * channels), and {@code label}, whose attribute {@code classes} has the subfolders' names.
 */
public final class ImageFolderFormat implements Format {
    static final String IMAGE = "image";
    static final String LABEL = "label";

    /** For {@link java.util.ServiceLoader}. */
    public ImageFolderFormat() {}

    @Override
    public String name() {
        return "image folder";
    }

    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        return Files.isDirectory(path)
                        && !Files.exists(path.resolve(Manifest.FILE_NAME))
                        && ImageFolder.showsImages(path)
                ? Match.LIKELY
                : Match.NO;
    }

    @Override
    public Set<String> settings() {
        return ImageImporter.SETTINGS;
    }

    @Override
    public List<Path> parts(Path path, ReadOptions options) throws IOException {
        return new ImageFolder(path)
                .images().stream().map(ImageFolder.Image::path).toList();
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        ImageFolder folder = new ImageFolder(path);
        if (folder.images().isEmpty()) {
            throw new DataException(path + " has no images; put them in a subfolder for each class");
        }
        Dataset files = Dataset.of(new LabelledFiles(path, folder.images(), labelColumn(path, folder, options)));
        BadImages.Describer describer =
                (column, id, fault) -> folder.images().get(id).path() + " " + fault + "; replace or remove it";
        Dataset images = ImageImport.run(files, new BadImages(options.badRecords(path.toString()), describer), options);
        if (options.access() != Access.IN_MEMORY) {
            return images;
        }
        try (images) {
            return Format.imported(path, images.schema(), options, writer -> writer.append(images));
        }
    }

    private static Column labelColumn(Path root, ImageFolder folder, ReadOptions options) throws DataException {
        Column label = Column.of(LABEL, ElementType.INT32);
        if (options.schemaLike().isEmpty()) {
            return label.withClasses(folder.classes());
        }
        Schema like = options.schemaLike().get();
        like.indexOf(IMAGE, "the dataset to be like");
        Set<String> names = Set.copyOf(like.has(LABEL) ? like.column(LABEL).classes() : List.of());
        if (names.isEmpty()) {
            throw new IllegalArgumentException("the dataset to be like has no column \"" + LABEL
                    + "\" with the attribute \"" + Column.CLASSES + "\"; name one that was made from an image folder");
        }
        for (String name : folder.inhabitedClasses()) {
            if (!names.contains(name)) {
                throw new DataException(root + " has the class \"" + name + "\", which is not among the " + names.size()
                        + " of the dataset to be like; rename or remove its subfolder");
            }
        }
        return label.withMeaningOf(like.column(LABEL));
    }
}
