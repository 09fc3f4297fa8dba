package io.millrace.images;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The files of a folder of images, with their labels. Each file is read when it is asked for. */
final class LabelledFiles implements Source {
    private static final int FILE_COLUMN = 0;
    private static final int SAMPLED_FILES = 16;

    private final Path root;
    private final List<ImageFolder.Image> images;
    private final Schema schema;
    private final Map<String, Integer> labels = new HashMap<>();

    /** Takes a label column whose classes include those of all the images. */
    LabelledFiles(Path root, List<ImageFolder.Image> images, Column label) {
        this.root = root;
        this.images = images;
        schema = Schema.of(ImageImport.filesColumn(ImageFolderFormat.IMAGE), label);
        List<String> classes = label.classes();
        IntStream.range(0, classes.size()).forEach(number -> labels.put(classes.get(number), number));
    }

    @Override
    public String name() {
        return root.toString();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return images.size();
    }

    /** Hashes every label and length, and the content of a few files. */
    @Override
    public long fingerprint() {
        Fingerprint hash = new Fingerprint();
        images.forEach(image -> hash.add(label(image)).add(image.bytes()));
        for (int sample = 0; sample < SAMPLED_FILES; sample++) {
            try {
                hash.add(ByteBuffer.wrap(read(images.get((int) (size() * sample / SAMPLED_FILES)))));
            } catch (DataException e) {
                hash.add(sample); // Such a file is left out, or its record reports it.
            }
        }
        return hash.value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        for (int entry = from; entry < to; entry++) {
            ImageFolder.Image image = images.get((int) spans.id(entry));
            if (column != FILE_COLUMN) {
                spans.allocate(entry).putInt(label(image));
            } else if (spans.wantsBytes()) {
                byte[] content = read(image);
                spans.setSize(entry, 0, content.length);
                spans.allocate(entry).put(content);
            } else {
                spans.setSize(entry, 0, (int) Math.min(image.bytes(), Limits.RECORD_BYTES));
                spans.place(entry, 0);
            }
        }
    }

    @Override
    public void close() {}

    private int label(ImageFolder.Image image) {
        return Objects.requireNonNull(labels.get(image.className()));
    }

    private static byte[] read(ImageFolder.Image image) throws DataException {
        Path path = image.path();
        if (image.bytes() >= Limits.RECORD_BYTES) {
            throw new DataException(
                    path + " has " + image.bytes() + " bytes, past the limit of 1 GiB; shrink or remove it");
        }
        byte[] content;
        FileTime modified;
        try {
            content = Files.readAllBytes(path);
            modified = Files.getLastModifiedTime(path);
        } catch (IOException e) {
            String cause = e instanceof NoSuchFileException
                    ? "it is gone, or a link to nothing"
                    : e instanceof AccessDeniedException ? "permission is denied" : e.getMessage();
            throw new DataException(path + " cannot be read: " + cause + "; restore or remove it", e);
        }
        if (content.length != image.bytes() || !modified.equals(image.modified())) {
            throw new DataException(path + " has changed since its folder was opened; open the folder again");
        }
        return content;
    }
}
