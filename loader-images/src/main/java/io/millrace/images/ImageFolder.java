package io.millrace.images;

import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a folder's classes and images, in sorted order. */
final class ImageFolder {
    // Kinds that cannot be read are listed too, so that they are refused rather than left out in silence.
    private static final Pattern IMAGE =
            Pattern.compile("(?is).*\\.(jpe?g|jpe|jfif|png|gif|bmp|tiff?|webp|avif|hei[cf]|p[bgp]m)");
    private static final Pattern HIDDEN = Pattern.compile("(?s)\\..*|__MACOSX|__pycache__|@eaDir|lost\\+found");
    private static final Pattern SPLIT = Pattern.compile("(?i)train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval");
    private static final int GLANCE_FILES = 10_000;

    private final SortedMap<String, Path> folders = new TreeMap<>();

    private final List<Image> images = new ArrayList<>();

    /** A file as it was when the folder was listed. */
    record Image(Path path, String className, long bytes, FileTime modified) {}

    ImageFolder(Path root) throws IOException {
        try (Stream<Path> entries = Files.list(root)) {
            for (Path entry : entries.filter(each -> !isHidden(each)).sorted().toList()) {
                if (Files.isDirectory(entry)) {
                    folders.put(lastName(entry), entry);
                } else if (isImage(entry)) {
                    throw new DataException(
                            entry + " has no class; move it into a class's subfolder, or out of " + root);
                }
            }
        }
        for (Map.Entry<String, Path> folder : folders.entrySet()) {
            images.addAll(imagesIn(folder.getValue(), folder.getKey()));
        }
        List<String> inhabited = inhabitedClasses();
        boolean nested =
                images.stream().anyMatch(image -> root.relativize(image.path).getNameCount() > 2);
        if (nested && inhabited.stream().allMatch(SPLIT.asMatchPredicate())) {
            throw new DataException(root + " holds the splits " + inhabited + " rather than classes; open one, such as "
                    + root.resolve(inhabited.get(0)));
        }
    }

    /** Tells whether an image is among the first files below a folder. */
    static boolean showsImages(Path root) throws IOException {
        List<Path> seen = new ArrayList<>();
        walk(root, (file, attributes) -> seen.add(file) && !isImage(file) && seen.size() < GLANCE_FILES);
        return !seen.isEmpty() && isImage(seen.get(seen.size() - 1));
    }

    /** Returns the names of all subfolders. An empty one keeps its place, so that the others keep their numbers. */
    List<String> classes() {
        return List.copyOf(folders.keySet());
    }

    /** Returns the classes that have images. */
    List<String> inhabitedClasses() {
        return images.stream().map(Image::className).distinct().toList();
    }

    List<Image> images() {
        return images;
    }

    /** Tells whether a name ends as that of an image does. */
    static boolean isImage(String name) {
        return IMAGE.matcher(name).matches();
    }

    private static List<Image> imagesIn(Path folder, String className) throws IOException {
        List<Image> found = new ArrayList<>();
        walk(
                folder,
                (file, attributes) -> !isImage(file)
                        || found.add(new Image(file, className, attributes.size(), attributes.lastModifiedTime())));
        found.sort(Comparator.comparing(Image::path));
        return found;
    }

    /** Shows the visible files below a folder to a visitor, while that returns true. */
    private static void walk(Path folder, BiPredicate<Path, BasicFileAttributes> visitor) throws IOException {
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path each, BasicFileAttributes attributes) {
                return isHidden(each) && !each.equals(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                return isHidden(file) || attributes.isOther() || visitor.test(file, attributes)
                        ? FileVisitResult.CONTINUE
                        : FileVisitResult.TERMINATE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                if (e instanceof FileSystemLoopException || isHidden(file)) {
                    return FileVisitResult.CONTINUE;
                }
                throw e;
            }
        });
    }

    /** Goes through the URI, which gives a name's own characters even in a locale that lacks them. */
    private static String lastName(Path folder) {
        String path = folder.toUri().getPath(); // null within a zip file
        String[] names = (path == null ? folder.toString() : path).split("/", 0);
        return names[names.length - 1];
    }

    private static boolean isImage(Path file) {
        return isImage(file.getFileName().toString());
    }

    private static boolean isHidden(Path path) {
        return HIDDEN.matcher(String.valueOf(path.getFileName())).matches();
    }
}
