package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowSchema;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.formats.internal.table.HuggingFace;
import io.millrace.formats.internal.table.Request;
import io.millrace.schema.Column;
import io.millrace.schema.Limits;

/** What a file's metadata says of its columns: units, Hugging Face's features and Millrace's own notes. */
final class Meanings {
    private final HuggingFace features;

    Meanings(ArrowSchema schema, Request request) {
        features = new HuggingFace(schema.metadata().get(HuggingFace.KEY));
        request.keepImageFiles(features);
    }

    /** Returns the name of a route's column. */
    String name(Route route) {
        return route.name().length() > Limits.NAME_LENGTH
                ? route.name()
                : features.apply(Column.of(route.name(), route.end().type().element()))
                        .name();
    }

    /** Adds to a route's column what its elements mean, or throws {@link IllegalArgumentException}. */
    Column apply(Column bare, Route route, ArrowType elements) {
        Column noted = Notes.in(route.top().metadata()).applyTo(features.apply(bare));
        return elements.unit().isEmpty() ? noted : noted.withUnit(elements.unit());
    }
}
