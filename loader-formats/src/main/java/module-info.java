/** Millrace's other formats, which {@link io.millrace.Dataset#open} finds by itself. */
@SuppressWarnings("requires-automatic") // LZ4 has no module descriptor.
module io.millrace.formats {
    requires transitive io.millrace;
    requires com.fasterxml.jackson.core;
    requires com.github.luben.zstd_jni;
    requires de.siegmar.fastcsv;
    requires java.desktop;
    requires org.apache.arrow.format;
    requires org.apache.commons.compress;
    requires org.apache.commons.io;
    requires org.lz4.java;
    requires org.tukaani.xz;

    // Parquet's jars share packages, so they cannot be modules. ParquetFormat reads them from the class path.

    exports io.millrace.formats.adios;
    exports io.millrace.formats.arrow;
    exports io.millrace.formats.cntk;
    exports io.millrace.formats.libcw;
    exports io.millrace.formats.preview;

    // As in META-INF/services, which serves the class path.
    provides io.millrace.Format with
            io.millrace.formats.libcw.LibcwFormat,
            io.millrace.formats.libcw.MnistFolderFormat,
            io.millrace.formats.cntk.CbfFormat,
            io.millrace.formats.cntk.CtfFormat,
            io.millrace.formats.cntk.ReaderConfigFormat,
            io.millrace.formats.adios.BpFormat,
            io.millrace.formats.numpy.NpyFormat,
            io.millrace.formats.numpy.NpzFormat,
            io.millrace.formats.idx.IdxFormat,
            io.millrace.formats.megatron.MegatronFormat,
            io.millrace.formats.arrow.ArrowFormat,
            io.millrace.formats.parquet.ParquetFormat,
            io.millrace.formats.jsonl.JsonLinesFormat,
            io.millrace.formats.libsvm.LibsvmFormat,
            io.millrace.formats.csv.CsvFormat,
            io.millrace.formats.text.TextFormat,
            io.millrace.formats.raw.RawFormat,
            io.millrace.formats.unread.UnreadFormats;
}
