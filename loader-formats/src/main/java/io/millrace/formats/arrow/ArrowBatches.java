package io.millrace.formats.arrow;

import io.millrace.Batch;
import io.millrace.Loader;
import io.millrace.Tensor;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowSchema;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.formats.internal.ipc.Body;
import io.millrace.formats.internal.ipc.IpcWriter;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;

/**
 * Writes a loader's batches as an Arrow IPC stream, so that a trainer in another language gets the same ones. For the
 * thread that takes the batches.
 *
 * <pre>{@code
 * ArrowBatches stream = ArrowBatches.start(loader, Channels.newChannel(process.getOutputStream()));
 * for (Batch batch : loader.epoch(0)) {
 *     stream.write(batch);
 * }
 * stream.finish();
 * }</pre>
 *
 * A batch becomes a record batch with a row for each record, a column for each field, and the column {@code ids}. Each
 * axis of a record's value is a level of lists. When the loader packs, a row is a packed row, and the ids and the fields
 * that are not packed have a list there, with an item for each piece.
 *
 * <p>Each record batch has the metadata {@code epoch}, {@code step}, {@code global_size}, {@code global_samples} and
 * {@code checkpoint}, which is the text of the {@link io.millrace.Checkpoint} that follows it. Until {@link #finish}, the
 * end of the stream is an error to its reader, so a failure never passes for the end of the data.
 */
public final class ArrowBatches {
    private static final String IDS = "ids";

    private final Loader loader;
    private final List<Column> fields;
    private final Set<String> byPiece = new HashSet<>();
    private final LongUnaryOperator ids;
    private final ChannelSink sink;
    private final IpcWriter writer;

    private ArrowBatches(Loader loader, WritableByteChannel out, LongUnaryOperator ids) throws IOException {
        Schema schema = loader.schema();
        if (schema.has(IDS)) {
            throw new IllegalArgumentException("the column \"" + IDS
                    + "\" of an Arrow stream holds the records' ids; give the field another name");
        }
        this.loader = loader;
        this.ids = ids;
        fields = schema.columns();
        List<ArrowField> columns = new ArrayList<>();
        for (Column field : fields) {
            if (loader.isPacked() && !loader.isPacked(field.name())) {
                byPiece.add(field.name());
            }
            columns.add(arrowField(field, byPiece.contains(field.name())));
        }
        columns.add(arrowField(Column.of(IDS, ElementType.INT64), loader.isPacked()));
        sink = new ChannelSink(out);
        writer = IpcWriter.stream(sink, new ArrowSchema(columns, Map.of()));
        sink.flush();
    }

    /** Starts a stream with its schema. The channel must block, and stays the caller's to close. */
    public static ArrowBatches start(Loader loader, WritableByteChannel out) throws IOException {
        return start(loader, out, LongUnaryOperator.identity());
    }

    /** Starts a stream whose ids are the loader's passed through a function, such as to those of an unfiltered file. */
    public static ArrowBatches start(Loader loader, WritableByteChannel out, LongUnaryOperator ids) throws IOException {
        return new ArrowBatches(loader, out, ids);
    }

    /** Sends the batch that the loader has delivered last. */
    public void write(Batch batch) throws IOException {
        Body body = new Body(batch.rows());
        int[] pieces = loader.isPacked() ? piecesOfRows(batch) : new int[0];
        for (Column field : fields) {
            if (byPiece.contains(field.name())) {
                body.addLists(pieces.length, row -> pieces[row]);
            }
            add(body, field, batch.tensor(field.name()), batch.size());
        }
        if (loader.isPacked()) {
            body.addLists(pieces.length, row -> pieces[row]);
        }
        ByteBuffer numbers = Encoder.allocate(ElementType.INT64, batch.size());
        for (long id : batch.ids()) {
            numbers.putLong(ids.applyAsLong(id));
        }
        Encoder.addNumbers(body, ElementType.INT64, numbers.flip(), Encoder.NO_NULLS);
        writer.write(body, notes(batch));
        sink.flush();
    }

    /** Marks the stream as whole. */
    public void finish() throws IOException {
        writer.finish();
        sink.flush();
    }

    private Map<String, String> notes(Batch batch) throws IOException {
        Map<String, String> notes = new LinkedHashMap<>();
        notes.put("epoch", Long.toString(batch.epoch()));
        notes.put("step", Long.toString(batch.step()));
        notes.put("global_size", Integer.toString(batch.globalSize()));
        notes.put("global_samples", Long.toString(batch.globalSamples()));
        notes.put("checkpoint", loader.checkpoint().toString());
        return notes;
    }

    private static ArrowField arrowField(Column column, boolean byPiece) throws IOException {
        ArrowField field = Fields.nested(column).withMetadata(Notes.KEY, Notes.of(column, false));
        return byPiece ? Fields.nested(column).within(ArrowType.LIST) : field;
    }

    private static int[] piecesOfRows(Batch batch) {
        int[] pieces = new int[batch.rows()];
        for (int piece = 0; piece < batch.size(); piece++) {
            pieces[batch.row(piece)]++;
        }
        return pieces;
    }

    private static void add(Body body, Column field, Tensor tensor, int records) {
        if (field.isSparse()) {
            addSparse(body, tensor, records);
            return;
        }
        if (tensor.rank() > field.rank()) {
            Encoder.addAxes(body, field, tensor.size(0), (row, axis) -> tensor.size(axis + 1));
        } else if (field.rank() == 1) { // It may be joined from parts, of which some are padded.
            body.addLists(
                    records,
                    record -> (record + 1 < records ? tensor.offset(record + 1) : tensor.count())
                            - tensor.offset(record));
        } else {
            Encoder.addAxes(body, field, records, (record, axis) -> tensor.shape(record, 0)[axis]);
        }
        Encoder.addNumbers(body, tensor.type(), tensor.bytes(), Encoder.NO_NULLS);
    }

    private static void addSparse(Body body, Tensor tensor, int records) {
        IntBuffer offsets = tensor.sampleOffsets();
        int[] counts = new int[body.addLists(records, record -> tensor.shape(record, 0)[0])];
        Arrays.setAll(counts, sample -> offsets.get(sample + 1) - offsets.get(sample));
        ByteBuffer indices = Encoder.allocate(ElementType.INT32, tensor.count());
        indices.asIntBuffer().put(tensor.indices());
        Encoder.addSamples(body, counts, indices, tensor.type(), tensor.bytes(), Encoder.NO_NULLS);
    }
}
