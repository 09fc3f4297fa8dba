package io.millrace.formats.internal.table;

import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.internal.Import;
import io.millrace.formats.internal.Task;
import io.millrace.schema.DataException;
import io.millrace.source.BadRecords;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Imports the files of a table in bounded memory, usually in one pass. It guesses the schema from the first rows and
 * writes on while the later ones agree. If one does not, it surveys further and starts again, so the result is always
 * that of seeing every row first.
 */
final class TableImport {
    private static final System.Logger LOG = System.getLogger("io.millrace");

    /** A guess that fails within this share of the table is followed by a second one, made from all of that share. */
    private static final int EARLY_SHARE = 8;

    /** Faults are held back while the schema is a guess, since another may mend them. */
    private static final int MAX_HELD_FAULTS = 1000;

    private final List<Format.Input> inputs;
    private final Request request;
    private final long length;
    private final Set<String> partitionColumns = new LinkedHashSet<>();
    private final Map<Integer, Fault> lastFaults = new HashMap<>();
    private Survey survey;
    private Inference inference;
    private boolean surveyed;
    private long earlyBytes;

    /** Abandons a pass, and the dataset that it is writing. */
    private static final class Restart extends IOException {
        private static final long serialVersionUID = 1;
    }

    private TableImport(List<Format.Input> inputs, Request request) throws IOException {
        this.inputs = inputs;
        this.request = request;
        long bytes = 0;
        for (Format.Input input : inputs) {
            bytes += Files.size(input.path());
            partitionColumns.addAll(input.partition().keySet());
        }
        length = bytes;
        earlyBytes = length / EARLY_SHARE;
        survey = new Survey(request);
        inference = survey.infer(partitionColumns);
    }

    static Dataset run(List<Format.Input> inputs, String name, ReadOptions options) throws IOException {
        Request request = new Request(name, inputs, options);
        return Import.withinHeap(inputs.get(0).path(), "split them", new TableImport(inputs, request)::run);
    }

    private Dataset run() throws IOException {
        while (true) {
            try (Pass pass = new Pass(inputs, request, inference, lastFaults)) {
                return new Attempt(pass).run();
            } catch (Restart e) {
                inference = survey.infer(partitionColumns);
            }
        }
    }

    /** Forgets what has been seen, since the rows will be read otherwise. */
    private Restart surveyAfresh() {
        survey = new Survey(request);
        surveyed = false;
        return new Restart();
    }

    /** One pass, which writes the dataset unless it has to be abandoned. */
    private final class Attempt {
        private final Pass pass;
        private final boolean isFinal = surveyed;
        private final BadRecords bad = request.options().badRecords(request.name());
        private final BadRecords certainlyBad = request.options().badRecords(request.name());
        private final List<Fault> held = new ArrayList<>();
        private final Set<String> names = new LinkedHashSet<>(partitionColumns);
        private final List<String> warnings = new ArrayList<>();
        private final int lastFaultsBefore = lastFaults.size();

        Attempt(Pass pass) {
            this.pass = pass;
        }

        Dataset run() throws IOException {

            Pass.Step first = pass.first();
            if (inputs.size() == 1 && first.file.table().hasHeader()) {
                names.addAll(first.file.table().names());
                request.checkNames(names);
            }
            see(first, "Importing");
            inference = survey.infer(partitionColumns);
            if (!first.block.keepsTextOf(inference.texts())) {
                throw new Restart();
            }
            pass.follow(inference, true);
            return Format.imported(
                    Path.of(request.name()), inference.schema(), request.options(), writer -> write(first, writer));
        }

        private void write(Pass.Step first, DatasetWriter writer) throws IOException {
            for (Pass.Step step = first; step != null; ) {
                append(step, writer);
                step = pass.next(step);
                boolean changed = step != null
                        && see(step, "Importing")
                        && !survey.infer(partitionColumns).agrees(inference);
                if (changed && isFinal) {
                    throw request.fault("it changed while it was being read; import it again");
                }
                if (step != null && (changed || held.size() > MAX_HELD_FAULTS)) {
                    surveyOn(step, changed && step.position < earlyBytes ? earlyBytes : Long.MAX_VALUE);
                    throw new Restart();
                }
            }
            end();
            for (Fault fault : held) {
                bad.add(fault.error());
            }
            bad.check();
            Stream.concat(warnings.stream(), survey.warnings().stream()).forEach(text -> LOG.log(Level.WARNING, text));
            new Task(request.options().progress(), "Importing", request.path(), length).finish();
        }

        private void append(Pass.Step step, DatasetWriter writer) throws IOException {
            CellBlock block = step.block;
            List<Fault> faults = new ArrayList<>(block.faults());
            int rows = step.copy != null ? block.rows() : BlockCopier.rowsAtOnce(block, inference.schema());
            for (int from = 0; from < block.rows(); from += rows) {
                int to = Math.min(block.rows(), from + rows);
                BlockCopier.Copy copy = step.copy != null ? step.copy : step.copier.copy(block, inference, from, to);
                faults.addAll(copy.faults());
                try {
                    if (bad.skips() || (faults.isEmpty() && held.isEmpty() && !bad.refuses())) {
                        writer.append(copy.records());
                    }
                } catch (IllegalArgumentException e) {
                    throw block.request().fault(block.number(to - 1), String.valueOf(e.getMessage()));
                }
            }
            faults.sort(Comparator.comparingLong(Fault::row));
            for (Fault fault : faults) {
                if (isFinal) {
                    bad.add(fault.error());
                } else {
                    held.add(fault);
                }
            }
        }

        /** Goes on without writing, up to a position. */
        private void surveyOn(Pass.Step last, long end) throws IOException {
            earlyBytes = 0;
            pass.follow(survey.infer(partitionColumns), false);
            for (Pass.Step step = pass.next(last); step != null; step = pass.next(step)) {
                if (see(step, "Inferring the types of")) {
                    pass.follow(survey.infer(partitionColumns), false);
                }
                if (step.position >= end) {
                    return;
                }
            }
            end();
        }

        /** Surveys a block, and tells whether the schema may have changed. */
        private boolean see(Pass.Step step, String verb) throws IOException {
            Table table = step.file.table();
            for (Fault fault : isFinal || bad.skips() ? List.<Fault>of() : step.block.faults()) {
                certainlyBad.add(fault.error()); // It refuses once there are more than it would list.
            }
            boolean changed = survey.add(step.block);
            List<String> fallbacks = survey.fallbacks();
            if (!fallbacks.isEmpty()) {
                fallbacks.forEach(request::fallBack);
                throw surveyAfresh();
            }
            table.accept(step.block);
            if (step.endsFile) {
                names.addAll(table.names());
                table.warning().ifPresent(warnings::add);
                table.lastFault().ifPresent(fault -> lastFaults.putIfAbsent(step.file.index(), fault));
            }
            new Task(request.options().progress(), verb, request.path(), length).reach(step.position);
            return changed;
        }

        /** Follows the last block. */
        private void end() throws IOException {
            if (lastFaults.size() > lastFaultsBefore) {
                throw surveyAfresh();
            }
            surveyed = true;
            request.checkNames(names);
            List<DataException> ambiguities = survey.ambiguities();
            if (!ambiguities.isEmpty()) {
                throw BadRecords.refusal(request.name(), ambiguities);
            }
        }
    }
}
