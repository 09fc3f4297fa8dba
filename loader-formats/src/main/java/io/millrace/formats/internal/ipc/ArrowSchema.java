package io.millrace.formats.internal.ipc;

import java.util.List;
import java.util.Map;

/** The fields of an Arrow table, and what its writer noted about it. */
public record ArrowSchema(List<ArrowField> fields, Map<String, String> metadata) {}
