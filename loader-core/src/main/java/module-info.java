/** A memory-mapped, zero-copy training-data loader; start at {@link io.millrace.Dataset}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Agrona has no module descriptor.
module io.millrace {
    requires transitive org.agrona.core;
    requires static transitive org.jspecify;
    // Agrona needs it, and cannot say so itself.
    requires jdk.unsupported;

    exports io.millrace;
    exports io.millrace.schema;
    exports io.millrace.source;

    uses io.millrace.Format;
    uses io.millrace.source.RemoteFile.Provider;
    uses io.millrace.ImageImporter;
    uses io.millrace.source.ImageCodec;
}
