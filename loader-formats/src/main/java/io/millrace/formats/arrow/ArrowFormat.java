package io.millrace.formats.arrow;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Arrow's IPC files and streams, and so Feather. A row is a record. */
public final class ArrowFormat implements Format {
    private static final String EXTENSION = ".arrow";

    /** For the service loader. */
    public ArrowFormat() {}

    @Override
    public String name() {
        return "Arrow";
    }

    @Override
    public Match match(Path path, ByteBuffer head) {
        if (IpcFile.startsFile(head)) {
            return Match.CERTAIN;
        }
        boolean named = head.hasRemaining() && path.toString().matches("(?is).*\\.(arrows?|feather|ipc)");
        return named || IpcFile.startsStream(head) ? Match.LIKELY : Match.NO;
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        IpcFile file = IpcFile.open(path, options, field -> true);
        try {
            Notes notes = Notes.in(file.schema().metadata());
            List<Placement> placed = new ArrayList<>();
            Placement lengths = null;
            for (int index = 0; index < file.schema().fields().size(); index++) {
                Node node = Node.of(file, index);
                Placement placement = Placement.of(node, false)
                        .orElseThrow(() ->
                                new DataException(path + ": column \"" + node.column() + "\" cannot be read in place"));
                if (notes.isNominalLengths(node.column())) {
                    lengths = placement;
                } else {
                    placed.add(placement);
                }
            }
            Dataset stored = Dataset.of(new ArrowSource(file, placed, lengths, notes.attributes()));
            Dataset typed = stored;
            for (ArrowField field : file.schema().fields()) {
                typed = Notes.in(field.metadata()).isBfloat16()
                        ? typed.withType(field.name(), ElementType.BFLOAT16)
                        : typed;
            }
            return typed.equals(stored) ? stored : typed.owning(List.of(stored));
        } catch (IllegalArgumentException e) {
            file.close();
            throw new DataException(path + ": " + e.getMessage(), e);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public Optional<String> writtenExtension() {
        return Optional.of(EXTENSION);
    }

    @Override
    public void write(Dataset data, Path path, WriteOptions options) throws IOException {
        Export.write(data, path, options);
    }
}
