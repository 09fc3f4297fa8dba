package io.millrace.formats.internal.table;

import io.millrace.Format;
import io.millrace.source.OrderedTasks;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** One pass over all of an import's files. Its blocks are filled and copied on all cores, and come out in order. */
final class Pass implements Closeable {
    private static final int PENDING_PER_CORE = 3;

    private final List<Format.Input> inputs;
    private final Request request;
    private final Map<Integer, Fault> knownFaults;
    private final OrderedTasks<Step> tasks;
    private final Deque<Step> ready = new ArrayDeque<>();
    private final Deque<Step> spare = new ArrayDeque<>();
    private final Deque<Table> open = new ArrayDeque<>();
    private @Nullable Table first;
    private @Nullable File file;
    private int nextFile;
    private long bytesBefore;
    private Inference inference;
    private boolean copies;

    /** An open file: its number among the inputs, its table, and what it takes to start a block. */
    record File(int index, Table table, Request request, Notation notation, long bytes) {}

    /** A block on its way. A file's last step has no rows, and none of the work. */
    static final class Step {
        final File file;
        final BlockCopier copier;
        CellBlock block;
        boolean endsFile;

        /** The bytes of all files up to the block's end. */
        long position;

        /** The block's records, if it was copied whole under the inference that the pass had. */
        BlockCopier.@Nullable Copy copy;

        private final AtomicInteger unfinished = new AtomicInteger();
        private int undelivered;

        /** Takes over the memory of a step that is {@code done}. */
        private Step(File file, Inference inference, @Nullable Step done) {
            this.file = file;
            copier = done == null ? new BlockCopier() : done.copier;
            block = new CellBlock(
                    file.request(), file.notation(), inference, done == null ? List.of() : done.block.columns());
        }
    }

    /** Takes the faults that earlier passes found, by the number of their file. */
    Pass(List<Format.Input> inputs, Request request, Inference inference, Map<Integer, Fault> knownFaults) {
        this.inputs = inputs;
        this.request = request;
        this.inference = inference;
        this.knownFaults = Map.copyOf(knownFaults);
        tasks = new OrderedTasks<>(
                request.name(), PENDING_PER_CORE * Runtime.getRuntime().availableProcessors(), step -> {
                    if (--step.undelivered == 0) {
                        ready.add(step);
                    }
                });
    }

    /** Sets the inference for the blocks that are yet to start, and whether they are also copied under it. */
    void follow(Inference newer, boolean copying) {
        inference = newer;
        copies = copying;
    }

    /** Returns the first block, before any other has been started. */
    Step first() throws IOException {
        start();
        tasks.finish();
        return ready.remove();
    }

    /** Takes back a step, and returns the next, or null at the end. */
    @Nullable
    Step next(Step done) throws IOException {
        if (done.endsFile) {
            open.remove().close();
        }
        spare.push(done);
        while (ready.isEmpty() && (file != null || nextFile < inputs.size())) {
            start();
        }
        if (ready.isEmpty()) {
            tasks.finish();
        }
        return ready.poll();
    }

    @Override
    public void close() {
        tasks.close();
        CloseHelper.closeAll(open);
    }

    private void start() throws IOException {
        File current = file == null ? openNext() : file;
        Inference following = inference;
        boolean copying = copies;
        Step step = new Step(current, following, spare.poll());
        List<Table.Work> work = current.table().next(step.block);
        step.endsFile = work.isEmpty();
        step.position = bytesBefore + (long) (current.table().share() * (double) current.bytes());
        step.undelivered = Math.max(1, work.size());
        step.unfinished.set(step.undelivered);
        file = step.endsFile ? null : current;
        bytesBefore += step.endsFile ? current.bytes() : 0;
        for (Table.Work part : step.endsFile ? List.<Table.Work>of(() -> {}) : work) {
            tasks.submit(worker -> {
                part.run();
                if (step.unfinished.decrementAndGet() == 0) {
                    CellBlock block = step.block.finished(
                            inputs.get(current.index()).partition(), knownFaults.get(current.index()));
                    step.block = block;
                    if (copying && BlockCopier.rowsAtOnce(block, following.schema()) >= block.rows()) {
                        step.copy = step.copier.copy(block, following, 0, block.rows());
                    }
                }
                return step;
            });
        }
    }

    private File openNext() throws IOException {
        Format.Input input = inputs.get(nextFile);
        Request own = request.of(input);
        Table table = ((TableFormat) input.format()).table(own, first);
        open.add(table);
        first = first == null && !(table.hasHeader() && table.names().isEmpty()) ? table : first;
        return new File(nextFile++, table, own, table.notation(own), Files.size(input.path()));
    }
}
