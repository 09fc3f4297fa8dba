package io.millrace.images.codec;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.imaging.jpeg.JpegMetadataReader;
import com.drew.lang.ByteArrayReader;
import com.drew.lang.KeyValuePair;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import com.drew.metadata.png.PngDirectory;
import com.drew.metadata.xmp.XmpDirectory;
import com.drew.metadata.xmp.XmpReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.agrona.io.DirectBufferInputStream;

/** Finds a file's orientation where Pillow looks for it: in its EXIF data, and else in its XMP data. */
final class OrientationTag {
    private static final String XMP_NAME = "tiff:Orientation";

    /** ImageMagick keeps EXIF data in this text of a PNG file: two lines of heading, and then hexadecimal digits. */
    private static final String RAW_PROFILE = "Raw profile type exif";

    private OrientationTag() {}

    /** As in image viewers, metadata that cannot be read means upright. */
    static Orientation of(DirectBuffer file) {
        try {
            InputStream in = new DirectBufferInputStream(file);
            Metadata metadata = JpegFile.recognizes(file)
                    ? JpegMetadataReader.readMetadata(in, List.of(new ExifReader(), new XmpReader()))
                    : ImageMetadataReader.readMetadata(in, file.capacity());
            rawProfile(metadata).ifPresent(exif -> addExif(exif, metadata));
            return inExif(metadata)
                    .or(() -> inXmp(metadata))
                    .map(Orientation::of)
                    .orElse(Orientation.UPRIGHT);
        } catch (ImageProcessingException | IOException | RuntimeException e) {
            return Orientation.UPRIGHT;
        }
    }

    private static Optional<Integer> inExif(Metadata metadata) {
        return Optional.ofNullable(metadata.getFirstDirectoryOfType(ExifIFD0Directory.class))
                .map(exif -> exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION));
    }

    private static Optional<Integer> inXmp(Metadata metadata) {
        return Optional.ofNullable(metadata.getFirstDirectoryOfType(XmpDirectory.class))
                .map(xmp -> xmp.getXmpProperties().get(XMP_NAME))
                .map(Integer::valueOf);
    }

    private static Optional<byte[]> rawProfile(Metadata metadata) {
        return metadata.getDirectoriesOfType(PngDirectory.class).stream()
                .flatMap(chunk -> chunk.getObject(PngDirectory.TAG_TEXTUAL_DATA) instanceof List<?> texts
                        ? texts.stream().map(KeyValuePair.class::cast)
                        : Stream.empty())
                .filter(text -> text.getKey().equals(RAW_PROFILE))
                .map(text -> text.getValue().toString().strip().lines().skip(2).collect(Collectors.joining()))
                .map(HexFormat.of()::parseHex)
                .findFirst();
    }

    private static void addExif(byte[] exif, Metadata metadata) {
        int start = ExifReader.startsWithJpegExifPreamble(exif) ? ExifReader.JPEG_SEGMENT_PREAMBLE.length() : 0;
        new ExifReader().extract(new ByteArrayReader(exif), metadata, start);
    }
}
