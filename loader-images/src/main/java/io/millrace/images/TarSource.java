package io.millrace.images;

import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.agrona.CloseHelper;

/** The files of WebDataset shards, where they lie. Text or bytes that a record lacks are empty. */
final class TarSource implements Source {
    private final String name;
    private final TarIndex index;
    private final Schema schema;
    private final Map<Path, DataFile> files = new LinkedHashMap<>();

    private TarSource(String name, TarIndex index) {
        this.name = name;
        this.index = index;
        schema = index.schema();
    }

    static TarSource open(String name, List<Path> shards, TarIndex index, Access access) throws IOException {
        TarSource source = new TarSource(name, index);
        try {
            for (Path shard : new LinkedHashSet<>(shards)) {
                source.files.put(
                        shard, shards.size() == 1 ? DataFile.open(shard, access) : DataFile.openShard(shard, access));
            }
            return source;
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return index.samples().size();
    }

    @Override
    public long fingerprint() throws IOException {
        Fingerprint hash = new Fingerprint().add(schema.toString()).add(size());
        for (DataFile file : files.values()) {
            hash.add(file.sampledHash());
        }
        return hash.value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        Column wanted = schema.column(column);
        for (int entry = from; entry < to; entry++) {
            TarSample sample = index.samples().get((int) spans.id(entry));
            if (wanted.name().equals(TarIndex.KEY)) {
                byte[] key = sample.key().getBytes(StandardCharsets.UTF_8);
                spans.setSize(entry, 0, key.length);
                spans.allocate(entry).put(key);
                continue;
            }
            TarSample.Member member = index.member(sample, wanted.name());
            if (wanted.type().isNumeric()) {
                spans.allocate(entry)
                        .putInt(Integer.parseInt(Objects.requireNonNull(member).text()));
            } else {
                spans.setSize(entry, 0, member == null ? 0 : (int) member.bytes());
                spans.place(entry, member == null ? 0 : member.position());
                file(sample).resolve(spans, entry, entry + 1);
            }
        }
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        for (int first = (int) from, last; first < to; first = last + 1) {
            TarSample start = index.samples().get(first);
            last = first;
            while (last + 1 < to && index.samples().get(last + 1).shard().equals(start.shard())) {
                last++;
            }
            long position = start.members().get(0).position();
            List<TarSample.Member> ending = index.samples().get(last).members();
            TarSample.Member end = ending.get(ending.size() - 1);
            file(start).readAhead(position, end.position() + end.bytes() - position);
        }
    }

    @Override
    public void close() {
        CloseHelper.closeAll(files.values());
    }

    private DataFile file(TarSample sample) {
        return Objects.requireNonNull(files.get(sample.shard()));
    }
}
