package io.millrace.images;

import io.millrace.Dataset;
import io.millrace.ImageImporter;
import io.millrace.ReadOptions;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.agrona.CloseHelper;

/** Turns a dataset's columns of image files into columns of images: the files as they are, or made anew. */
public final class ImageImport implements ImageImporter {
    /** For {@link java.util.ServiceLoader}. */
    public ImageImport() {}

    @Override
    public Dataset apply(Dataset data, ReadOptions options) throws IOException {
        BadImages.Describer describer = (column, id, fault) -> data.name() + ": column \"" + column + "\" of record "
                + id + " " + fault + "; store a whole image file there, not a part or a path";
        return run(data, new BadImages(options.badRecords(data.name()), describer), options);
    }

    /** Returns a column that marks its values as image files. */
    static Column filesColumn(String name) {
        return Column.of(name, ElementType.BYTES).withAttribute(MEDIA, Attribute.of("image"));
    }

    /** Takes the dataset over. */
    static Dataset run(Dataset data, BadImages bad, ReadOptions options) throws IOException {
        List<Dataset> owned = new ArrayList<>(List.of(data));
        try {
            if (data.size() > Integer.MAX_VALUE - Long.BYTES) {
                throw new DataException(data.name() + " has more than 2 billion images; convert it in parts");
            }
            List<String> names = data.schema().columns().stream()
                    .map(Column::name)
                    .filter(name ->
                            options.columns().isEmpty() || options.columns().contains(name))
                    .toList();

            List<String> others = new ArrayList<>();
            List<Dataset> sides = new ArrayList<>();
            for (String name : names) {
                Column column = data.schema().column(name);
                if (ImageImporter.isFiles(column) || column.isEncoded()) {
                    sides.add(images(
                            new FileColumn(data.source(), data.schema().indexOf(name), bad, options.progress()),
                            options));
                    owned.add(sides.get(sides.size() - 1));
                } else {
                    others.add(name);
                }
            }
            if (sides.isEmpty()) {
                return bad.leftOutOf(data);
            }
            if (!others.isEmpty()) {
                sides.add(0, data.select(others.toArray(String[]::new)));
            }
            return bad.leftOutOf(Dataset.join(sides).select(names.toArray(String[]::new)))
                    .owning(owned);
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(owned);
            throw e;
        }
    }

    private static Dataset images(FileColumn files, ReadOptions options) throws IOException {
        ImageSettings settings = ImageSettings.of(options, files.column().name());
        Survey survey = new Survey(files, settings);
        return settings.recodes()
                ? new Recoding(files, survey, settings, survey.column()).run(options)
                : Dataset.of(new KeptImages(files, survey, files.schemaOf(survey.column())));
    }
}
