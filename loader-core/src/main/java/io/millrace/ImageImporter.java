package io.millrace;

import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.util.Set;

/**
 * Turns columns of image files, in a dataset of any format, into columns of images. It is found through {@link
 * java.util.ServiceLoader}, and {@code loader-images} has it. Without one, such columns stay bytes.
 */
public interface ImageImporter {
    /** The attribute, with the value {@code image}, by which a format marks a bytes column as one of image files. */
    String MEDIA = "media";

    /** The {@linkplain ReadOptions#withSetting settings} for images, which every format takes if it has some. */
    Set<String> SETTINGS = Set.of("size", "shorter", "channels", "store", "quality", "check");

    /** Tells whether a column is marked as one of image files. */
    static boolean isFiles(Column column) {
        return column.type() == ElementType.BYTES
                && column.rank() == 0
                && Attribute.of("image").equals(column.attributes().get(MEDIA));
    }

    /** Returns a dataset with images, as the options want them, for its files and encoded images. It takes the dataset over. */
    Dataset apply(Dataset data, ReadOptions options) throws IOException;
}
