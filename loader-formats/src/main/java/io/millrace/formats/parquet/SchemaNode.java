package io.millrace.formats.parquet;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A value, list or struct in a Parquet schema, without the groups that only spell out a list. A map is a list of structs.
 *
 * @param member its name in the struct around it; empty for a list's element
 * @param name the members on its path, joined by dots
 * @param level the definition level from which it is not null
 * @param rank how many lists are around it
 * @param isList whether its one child is its element
 * @param children a struct's members, or a list's element
 * @param column where a value is stored
 */
record SchemaNode(
        String member,
        String name,
        int level,
        int rank,
        boolean isList,
        List<SchemaNode> children,
        @Nullable ColumnDescriptor column) {
    /** Returns the struct that a file's rows are. */
    static SchemaNode of(MessageType schema) {
        return new Place(schema, List.of(), "", "", 0, 0).struct(schema);
    }

    /** Returns the values within it, in the file's order. */
    Stream<SchemaNode> leaves() {
        return column != null ? Stream.of(this) : children.stream().flatMap(SchemaNode::leaves);
    }

    ColumnDescriptor descriptor() {
        return Objects.requireNonNull(column);
    }

    /** A place in the schema as the file spells it, and the node's attributes there. */
    private record Place(MessageType schema, List<String> path, String member, String name, int level, int rank) {
        SchemaNode struct(GroupType group) {
            List<SchemaNode> members = group.getFields().stream()
                    .map(field -> new Place(
                                    schema,
                                    path,
                                    field.getName(),
                                    name.isEmpty() ? field.getName() : name + "." + field.getName(),
                                    level,
                                    rank)
                            .field(field))
                    .toList();
            return new SchemaNode(member, name, level, rank, false, members, null);
        }

        SchemaNode field(Type type) {
            if (type.isRepetition(Type.Repetition.REPEATED)) {
                return list(into(type, 1).element().content(type));
            }
            return into(type, type.isRepetition(Type.Repetition.OPTIONAL) ? 1 : 0)
                    .content(type);
        }

        private SchemaNode content(Type type) {
            if (type.isPrimitive()) {
                return new SchemaNode(
                        member,
                        name,
                        level,
                        rank,
                        false,
                        List.of(),
                        schema.getColumnDescription(path.toArray(String[]::new)));
            }
            GroupType group = type.asGroupType();
            LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
            boolean list = logical instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation;
            boolean map = logical instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                    || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
            if (!(list || map)
                    || group.getFieldCount() != 1
                    || !group.getType(0).isRepetition(Type.Repetition.REPEATED)) {
                return struct(group);
            }
            // In older lists of two levels, the repeated field is the element itself.
            Type repeated = group.getType(0);
            Place element = into(repeated, 1).element();
            boolean wraps = list
                    && !repeated.isPrimitive()
                    && repeated.asGroupType().getFieldCount() == 1
                    && !repeated.getName().equals("array")
                    && !repeated.getName().endsWith("_tuple");
            return list(wraps ? element.field(repeated.asGroupType().getType(0)) : element.content(repeated));
        }

        private SchemaNode list(SchemaNode element) {
            return new SchemaNode(member, name, level, rank, true, List.of(element), null);
        }

        private Place into(Type type, int levels) {
            List<String> longer =
                    Stream.concat(path.stream(), Stream.of(type.getName())).toList();
            return new Place(schema, longer, member, name, level + levels, rank);
        }

        private Place element() {
            return new Place(schema, path, "", name, level, rank + 1);
        }
    }
}
