package io.millrace.formats.parquet;

import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.InterningProtocol;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Reads footers and page headers. The library's {@code Util} would allocate 400 MB for one damaged length. */
final class Thrift {
    private Thrift() {}

    /** Fills a structure from a stream of so many bytes, which none of its lists and strings may exceed. */
    static <T extends TBase<?, ?>> T read(T structure, InputStream in, int bytes) throws IOException {
        TConfiguration limit = TConfiguration.custom().setMaxMessageSize(bytes).build();
        try {
            structure.read(new InterningProtocol(new TCompactProtocol(new TIOStreamTransport(limit, in))));
            return structure;
        } catch (TException e) {
            // Thrift's own message for the end of a stream speaks of a socket.
            boolean ended = e instanceof TTransportException && e.getCause() == null;
            throw new IOException(ended ? "its metadata claims more bytes than there are" : e.getMessage(), e);
        }
    }
}
