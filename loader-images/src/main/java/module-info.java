/** Image codecs and sources of images, which {@link io.millrace.Dataset#open} finds by itself. */
@SuppressWarnings("requires-automatic") // JNA, metadata-extractor and TwelveMonkeys have no module descriptors.
module io.millrace.images {
    requires com.drew.metadata;
    requires com.sun.jna;
    requires com.twelvemonkeys.imageio.core;
    requires com.twelvemonkeys.imageio.tiff;
    requires com.twelvemonkeys.imageio.webp;
    requires io.millrace;
    requires java.desktop;
    requires org.apache.commons.compress;

    // JNA reads the fields of structures.
    opens io.millrace.images.codec to
            com.sun.jna;

    // As in META-INF/services, which serves the class path.
    provides io.millrace.Format with
            io.millrace.images.ImageFolderFormat,
            io.millrace.images.WebDatasetFormat;
    provides io.millrace.ImageImporter with
            io.millrace.images.ImageImport;
    provides io.millrace.source.ImageCodec with
            io.millrace.images.codec.Codec;
}
