package io.millrace.internal.view;

import io.millrace.schema.Agreement;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.TimeUnits;
import io.millrace.source.Source;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a source in any format the types, classes and units that a reader asked for. */
public final class Retyping {
    private Retyping() {}

    /** Returns a view with some columns' types, and else those of a model; or the source itself if it has them. */
    public static Source apply(Source source, Map<String, ElementType> types, @Nullable Schema model)
            throws DataException {
        types.keySet().forEach(name -> source.schema().indexOf(name, source.name()));
        Schema like = model == null ? Schema.of() : model;
        Source typed = model == null ? source : withMeanings(source, like);
        for (Column column : source.schema().columns()) {
            ElementType alike = model(column, like).type();
            boolean fits = alike != ElementType.BOOL
                    || !source.marksMissing(source.schema().indexOf(column.name()));
            ElementType type = types.getOrDefault(column.name(), fits ? alike : column.type());
            if (type != column.type()) {
                typed = Converted.of(typed, column.name(), type);
            }
        }
        return typed;
    }

    /** Refuses columns that were to be timestamps and are not, since only a table's importer reads them from text. */
    public static void checkTimes(Source source, Set<String> names) {
        for (String name : names) {
            Column column = source.schema().column(source.schema().indexOf(name, source.name()));
            if (TimeUnits.Clock.of(column).isEmpty()) {
                throw new IllegalArgumentException("column \"" + name + "\" of " + source.name() + " is "
                        + column.signature() + "; timestamps are read from ISO 8601 text, while a table is imported");
            }
        }
    }

    /** Plain numbers take the model's classes and units. What the model leaves unsaid stays as it is. */
    private static Source withMeanings(Source source, Schema like) throws DataException {
        Schema own = source.schema();
        Schema target = own.withAttributes(like.attributes())
                .withColumns(own.columns().stream()
                        .map(column -> model(column, like).withMeaningOf(column))
                        .toList());
        Optional<Agreement.Difference> difference = Agreement.refusal(target, own);
        if (difference.isPresent()) {
            throw new DataException("the dataset to be like differs from " + source.name() + ": " + difference.get()
                    + "; convert it again from its source");
        }
        Schema named = own.withColumns(own.columns().stream()
                .map(column -> column.withMeaningOf(model(column, like)))
                .toList());
        return named.equals(own) ? source : new Annotated(source, named);
    }

    private static Column model(Column column, Schema like) {
        return like.has(column.name()) ? like.column(column.name()) : column;
    }
}
