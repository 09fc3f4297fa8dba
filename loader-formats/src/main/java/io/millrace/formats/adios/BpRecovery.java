package io.millrace.formats.adios;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.Recovery;
import io.millrace.WriteOptions;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.source.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Saves a BP file that has lost its index: as one BP file with a new index, or as the dataset of its whole steps. */
final class BpRecovery {
    private final GroupWalk walk;
    private final BpFile file;
    private final List<String> losses;

    private BpRecovery(Subfiles storage) throws IOException {
        walk = GroupWalk.of(storage);
        losses = new ArrayList<>(walk.losses);
        BpIndexWriter index = new BpIndexWriter(walk.encoding);
        walk.groups.forEach(group -> index.add(group, group.subfile, group.header.position()));
        file = new BpFile(storage, index.toIndex(storage.path()));
    }

    /** Takes a file, or the folder of its subfiles. The recovery's records are steps. */
    static Recovery run(Path damaged, Path output, ReadOptions reading, WriteOptions writing) throws IOException {
        LaterVersions.refuse(damaged);
        Path main = Files.isDirectory(damaged) ? Subfiles.mainFileOf(damaged) : damaged;
        try (Subfiles storage = BpFormat.storage(main, reading)) {
            BpRecovery recovery = new BpRecovery(storage);
            List<Path> parts = new ArrayList<>(storage.subfilePaths());
            parts.add(main);
            for (Path part : parts) {
                if (Files.exists(output) && Files.exists(part) && Files.isSameFile(output, part)) {
                    throw new IllegalArgumentException(output + " is part of " + damaged + "; write to another file");
                }
            }
            BitSet whole = recovery.wholeSteps();
            return BpFormat.hasExtension(output)
                    ? recovery.copy(output, writing)
                    : recovery.convert(whole, output, writing);
        }
    }

    /** Returns the steps that show no loss, and notes the gaps in the others. */
    private BitSet wholeSteps() {
        BitSet whole = new BitSet();
        Set<Long> torn = walk.groups.stream()
                .filter(group -> group.lostVariables() > 0)
                .map(group -> group.header.time())
                .collect(Collectors.toSet());
        for (int step = 0; step < file.stepCount(); step++) {
            whole.set(step, !torn.contains(file.time(step)));
        }
        for (BpVariable variable : file.variables()) {
            List<Integer> gaps = IntStream.range(0, variable.stepCount())
                    .filter(step ->
                            variable.regions(step, step + 1, Box.ALL).stream().anyMatch(Region::hasGap))
                    .mapToObj(variable::fileStep)
                    .toList();
            if (!gaps.isEmpty()) {
                losses.add("variable \"" + variable.name() + "\" lacks blocks in steps " + gaps);
            }
            if (gaps.size() < variable.stepCount()) { // Otherwise it may never have been whole.
                gaps.forEach(whole::clear);
            }
        }
        noteMissingWriters(whole);
        return whole;
    }

    /** Local and joined arrays show no gap, so a step of a damaged file is in doubt if it has fewer writers. */
    private void noteMissingWriters(BitSet whole) {
        Map<Long, List<ProcessGroup>> byTime =
                walk.groups.stream().collect(Collectors.groupingBy(group -> group.header.time()));
        Map<String, Integer> usual = new HashMap<>();
        for (List<ProcessGroup> groups : byTime.values()) {
            usual.merge(groups.get(0).header.name(), groups.size(), Math::max);
        }
        for (int step = 0; step < file.stepCount(); step++) {
            List<ProcessGroup> groups = byTime.getOrDefault(file.time(step), List.of());
            int expected = groups.isEmpty()
                    ? 0
                    : usual.getOrDefault(groups.get(0).header.name(), 0);
            if (groups.size() < expected && !walk.reachedIndexes) {
                losses.add("step " + step + " has the output of " + groups.size() + " writers, and others that of "
                        + expected);
                whole.clear(step);
            }
        }
    }

    private Recovery copy(Path output, WriteOptions writing) throws IOException {
        String task = "Writing " + output.getFileName();
        BpIndexWriter index = new BpIndexWriter(walk.encoding);
        try (AtomicFile target = AtomicFile.create(output, writing.replace())) {
            int done = 0;
            for (ProcessGroup group : walk.groups) {
                index.add(group, Subfiles.MAIN_FILE, target.position());
                group.copyTo(target);
                writing.progress().update(task, ++done, walk.groups.size());
            }
            target.write(index.finish(target.position()));
            target.commit();
        }
        return new Recovery(file.stepCount(), losses);
    }

    private Recovery convert(BitSet whole, Path output, WriteOptions writing) throws IOException {
        StepColumns steps = new StepColumns(file.variables(), whole);
        String advice = "; an output named *" + BpFormat.EXTENSION + " keeps ";
        try (Dataset data = file.bySteps(steps)) {
            if (data.size() == 0 || data.schema().columns().isEmpty()) {
                throw new DataException(
                        data.name() + " has no variable that is whole in every intact step, so it makes no dataset"
                                + advice + "all that is left");
            }
            data.select(data.schema().columns().stream().map(Column::name).toArray(String[]::new))
                    .writeTo(output, writing);
        }
        IntStream.range(0, file.stepCount())
                .filter(step -> !whole.get(step))
                .forEach(step -> losses.add(
                        "step " + step + " is left out, since it is incomplete" + advice + "what is left of it"));
        steps.leftOut()
                .forEach((name, reason) ->
                        losses.add("variable \"" + name + "\" is left out, since it " + reason + advice + "it"));
        return new Recovery(steps.count(), losses);
    }
}
