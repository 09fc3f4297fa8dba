package io.millrace.images;

import io.millrace.ImageImporter;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.source.BadRecords;
import io.millrace.source.OrderedTasks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of some shards, and the columns that their extensions make. An image is {@code image}, or {@code NAME}
 * for an extension such as {@code NAME.png}, and {@code cls} is {@code label}. The last column is {@code key}.
 */
final class TarIndex {
    static final String KEY = "key";

    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,9}");

    private final List<TarSample> samples = new ArrayList<>();
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Map<String, String> columnsByExtension = new LinkedHashMap<>();

    private TarIndex() {}

    /** Leaves out, as bad, the records that lack an image or a label of the {@code chosen} columns, or of all. */
    static TarIndex of(String name, List<Path> shards, List<String> chosen, BadRecords bad) throws IOException {
        List<TarSample> all = new ArrayList<>();
        try (OrderedTasks<List<TarSample>> listing = new OrderedTasks<>(name, all::addAll)) {
            for (Path shard : shards) {
                listing.submit(worker -> TarSample.in(shard));
            }
            listing.finish();
        }
        if (all.isEmpty()) {
            throw new DataException(
                    name + " holds no files with names such as 0001.jpg and 0001.cls, so it has no records");
        }
        TarIndex index = new TarIndex();
        index.findColumns(name, all);
        index.columns.keySet().removeIf(column -> !chosen.isEmpty() && !chosen.contains(column));
        for (TarSample sample : all) {
            Optional<String> fault = index.fault(sample);
            if (fault.isPresent()) {
                bad.add(new DataException(sample.shard() + ": " + sample.key() + " " + fault.get()));
            } else {
                index.samples.add(sample);
            }
        }
        return index;
    }

    Schema schema() {
        return Schema.of(Stream.concat(columns.values().stream(), Stream.of(Column.of(KEY, ElementType.TEXT)))
                .toList());
    }

    List<TarSample> samples() {
        return samples;
    }

    /** Returns a record's file for a column, if it has one. */
    TarSample.@Nullable Member member(TarSample sample, String column) {
        for (TarSample.Member member : sample.members()) {
            if (column.equals(columnsByExtension.get(member.extension()))) {
                return member;
            }
        }
        return null;
    }

    /** See {@link BadImages.Describer}. */
    String describe(String column, int id, String fault) {
        TarSample sample = samples.get(id);
        String extension = Objects.requireNonNull(member(sample, column)).extension();
        return sample.shard() + ": " + sample.key() + "." + extension + " " + fault + "; replace or remove it";
    }

    private void findColumns(String name, List<TarSample> all) throws DataException {
        for (TarSample sample : all) {
            sample.members()
                    .forEach(member -> columnsByExtension.computeIfAbsent(member.extension(), TarIndex::usualName));
        }
        Map<String, String> firstSpellings = new HashMap<>();
        separate(all, extension -> firstSpellings.computeIfAbsent(shortSpelling(extension), first -> extension));
        separate(all, extension -> extension);
        for (Map.Entry<String, String> named : columnsByExtension.entrySet()) {
            String extension = named.getKey();
            String column = named.getValue();
            Column own = column(column, extension);
            if (column.equals(KEY) || !own.equals(columns.computeIfAbsent(column, first -> own))) {
                throw new DataException(name + " has the extension \"" + extension
                        + "\", whose column's name is taken; rename those files");
            }
        }
        if (columns.size() >= Limits.COLUMNS) {
            throw new DataException(name + " has " + columns.size()
                    + " extensions; a record's name must have no dot before its extension");
        }
    }

    /** Two files of one record, such as a photo and its mask, cannot share a column. This renames those that would. */
    private void separate(List<TarSample> all, UnaryOperator<String> nameOfExtension) {
        Set<String> shared = new HashSet<>();
        for (TarSample sample : all) {
            Set<String> taken = new HashSet<>();
            for (TarSample.Member member : sample.members()) {
                String column = Objects.requireNonNull(columnsByExtension.get(member.extension()));
                if (!taken.add(column) || column.equals(KEY)) {
                    shared.add(column);
                }
            }
        }
        columnsByExtension.replaceAll(
                (extension, column) -> shared.contains(column) ? nameOfExtension.apply(extension) : column);
    }

    private Optional<String> fault(TarSample sample) {
        for (Column column : columns.values()) {
            TarSample.Member member = member(sample, column.name());
            boolean isLabel = column.type().isNumeric();
            if (member == null && (isLabel || ImageImporter.isFiles(column))) {
                return Optional.of("has no file for the column \"" + column.name()
                        + "\" next to its others; pack a record's files together, as tar --sort=name does");
            }
            if (member != null && isLabel && !NUMBER.matcher(member.text()).matches()) {
                return Optional.of("has the class \"" + member.text() + "\"; a ." + TarSample.LABEL
                        + " file holds a whole number");
            }
            if (member != null && member.isBadText()) {
                return Optional.of("has a ." + member.extension() + " file that is not UTF-8; convert it to that");
            }
            if (member != null && member.bytes() >= Limits.RECORD_BYTES) {
                return Optional.of("has a file past the limit of 1 GiB; shrink it");
            }
        }
        return Optional.empty();
    }

    private static String usualName(String extension) {
        int dot = extension.lastIndexOf('.');
        if (ImageFolder.isImage("." + extension)) {
            return dot < 1 ? ImageFolderFormat.IMAGE : extension.substring(0, dot);
        }
        return extension.equals(TarSample.LABEL) ? ImageFolderFormat.LABEL : extension;
    }

    private static String shortSpelling(String extension) {
        return extension.replaceFirst("(jpeg|jpe|jfif)$", "jpg").replaceFirst("tiff$", "tif");
    }

    private static Column column(String name, String extension) {
        if (ImageFolder.isImage("." + extension)) {
            return ImageImport.filesColumn(name);
        }
        ElementType strings = TarSample.isText(extension) ? ElementType.TEXT : ElementType.BYTES;
        return Column.of(name, extension.equals(TarSample.LABEL) ? ElementType.INT32 : strings);
    }
}
