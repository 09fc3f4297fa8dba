package io.millrace.cli;

import io.millrace.Categories;
import io.millrace.Field;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Parses {@code NAME:TYPE=PART[,PART...]}, where a part is a column, a range of them or a step such as {@code scale(PART,0.5)}. */
final class FieldSyntax {
    static final String HELP =
            "%nA PART is a column, in quotes if need be, a range FIRST..LAST of them, or one of these, which nest:"
                    + "%n  scale(PART,FACTOR)  log1p(PART[,LEAST])  normalize(PART,MEAN...,DEVIATION...)"
                    + "%n  fill(PART,VALUE)  missing(PART)  ismissing(COLUMN)  dense(PART)"
                    + "%n  onehot(COLUMN)  onehot(COLUMN,MIN,MAX)  onehot(COLUMN,observed)  onehot(COLUMN,CATEGORIES)"
                    + "%n  category(COLUMN,CATEGORIES)  hash(COLUMN,BUCKETS)  multihot(PART)"
                    + "%n  pad(PART[,VALUE])  padto(PART,LENGTH[,VALUE])  padmultiple(PART,N)  padleft(PART)"
                    + "%n  lengths(COLUMN)  mask(COLUMN)  segments(COLUMN)  positions(COLUMN)"
                    + "%n  nexttokens(COLUMN[,LOSS_MASK])  randomexcerpt(PART,LENGTH)  centerexcerpt(PART,LENGTH)"
                    + "%n  resize(PART,SHORTER)  centercrop(PART,SIZE)  randomcrop(PART,SIZE[,PADDING])"
                    + "%n  randomresizedcrop(PART,SIZE[,MINAREA])  flip(PART)  chw(PART)"
                    + "%nCATEGORIES are NAME,NAME..., saved=FILE or from=PATH[,min=N|top=K], and then perhaps unknown=true.";

    private static final Pattern HEAD = Pattern.compile("\\s*([^=]+?)(?::\\s*(\\w+))?\\s*=");
    private static final String STEPS = Pattern.compile("(\\w+)\\(")
            .matcher(HELP)
            .results()
            .map(step -> step.group(1))
            .distinct()
            .collect(Collectors.joining(", "));
    private static final String RANGE = "..";
    private static final int MAX_DEPTH = 32;

    private final String text;
    private final Schema schema;
    private int at;
    private boolean needsType;

    private FieldSyntax(String text, Schema schema) {
        this.text = text;
        this.schema = schema;
    }

    /** Returns the field and its name. Only a field of one unscaled part may leave out its type. */
    static Map.Entry<String, Field> parse(String text, Schema schema) {
        return new FieldSyntax(text, schema).field();
    }

    private Map.Entry<String, Field> field() {
        Matcher head = HEAD.matcher(text);
        if (!head.lookingAt()) {
            throw expected("NAME:TYPE=PART, as in x:float32=image,");
        }
        at = head.end();
        Field first = part(0);
        List<Field> rest = new ArrayList<>();
        while (take(',')) {
            rest.add(part(0));
        }
        if (at < text.length()) {
            throw expected("a comma or the end");
        }
        if (head.group(2) == null && (needsType || !rest.isEmpty())) {
            throw fault("scaled or joined values need a type to hold them, as in " + head.group(1) + ":float32="
                    + text.substring(head.end()));
        }
        Field joined = Field.join(first, rest.toArray(Field[]::new));
        return Map.entry(head.group(1), head.group(2) == null ? joined : joined.as(ElementType.parse(head.group(2))));
    }

    private Field part(int depth) {
        if (depth > MAX_DEPTH) {
            throw expected("at most " + MAX_DEPTH + " steps within each other");
        }
        int start = at;
        String column = column();
        at = start;
        String step = upTo("(,)");
        if (schema.has(column) || step.startsWith("\"") || step.startsWith("'") || !take('(')) {
            at = start;
            return each(columns(), Field::stored);
        }
        needsType |= step.equals("scale") || step.equals("normalize") || step.equals("log1p");
        Field field =
                switch (step) {
                    case "scale" -> part(depth + 1).scale(number());
                    case "fill" -> part(depth + 1).fill(number());
                    case "missing" -> part(depth + 1).allowMissing();
                    case "chw" -> part(depth + 1).channelsFirst();
                    case "dense" -> part(depth + 1).dense();
                    case "pad" -> padded(part(depth + 1));
                    case "padto" -> padded(part(depth + 1).padTo(length()));
                    case "resize" -> part(depth + 1).resize(length());
                    case "centercrop" -> part(depth + 1).centerCrop(length());
                    case "randomcrop" -> part(depth + 1).randomCrop(length(), isNext(',') ? length() : 0);
                    case "randomresizedcrop" -> randomResizedCrop(part(depth + 1), length());
                    case "flip" -> part(depth + 1).flip();
                    case "normalize" -> normalized(part(depth + 1));
                    case "log1p" -> logged(part(depth + 1));
                    case "padleft" -> part(depth + 1).padLeft();
                    case "padmultiple" -> part(depth + 1).padToMultiple(length());
                    case "randomexcerpt" -> part(depth + 1).randomExcerpt(length());
                    case "centerexcerpt" -> part(depth + 1).centerExcerpt(length());
                    case "multihot" -> part(depth + 1).multiHot();
                    case "onehot" -> oneHot(columns());
                    case "category" -> categories(columns(), Field::category);
                    case "hash" -> hashed(columns(), length());
                    case "ismissing" -> each(columns(), Field::isMissing);
                    case "nexttokens" -> nextTokens(column());
                    case "lengths" -> Field.lengths(column());
                    case "mask" -> Field.mask(column());
                    case "segments" -> Field.segmentIds(column());
                    case "positions" -> Field.positions(column());
                    default ->
                        throw fault("there is no step \"" + step + "\" and no column \"" + column + "\"; the steps are "
                                + STEPS);
                };
        if (!take(')')) {
            throw expected("a closing parenthesis");
        }
        return field;
    }

    private Field oneHot(List<String> columns) {
        int start = at;
        if (!take(',')) {
            return each(columns, Field::oneHot);
        }
        String first = upTo(",)");
        if (first.equals("observed")) {
            return each(columns, Field::oneHotObserved);
        }
        at = start;
        boolean texts =
                schema.has(columns.get(0)) && schema.column(columns.get(0)).type() == ElementType.TEXT;
        if (texts || CategorySyntax.isSetting(first)) {
            return categories(columns, Field::oneHot);
        }
        long min = wholeNumber();
        long max = wholeNumber();
        return each(columns, column -> Field.oneHot(column, min, max));
    }

    private Field categories(List<String> columns, BiFunction<String, Categories, Field> kind) {
        CategorySyntax arguments = new CategorySyntax(this::fault);
        while (take(',')) {
            if (isNext('"') || isNext('\'')) {
                arguments.addName(column());
            } else {
                arguments.add(column());
            }
        }
        Map<String, Categories> categories = arguments.of(columns);
        return each(columns, column -> kind.apply(column, Objects.requireNonNull(categories.get(column))));
    }

    private Field hashed(List<String> columns, int buckets) {
        return each(columns, column -> Field.hashed(column, buckets));
    }

    private Field nextTokens(String column) {
        return take(',') ? Field.nextTokens(column, column()) : Field.nextTokens(column);
    }

    private Field logged(Field field) {
        return isNext(',') ? field.log1p(number()) : field.log1p();
    }

    private static Field each(List<String> columns, Function<String, Field> field) {
        return Field.join(
                field.apply(columns.get(0)), columns.stream().skip(1).map(field).toArray(Field[]::new));
    }

    /** Reads a column, or {@code FIRST..LAST}: those two and all between them. */
    private List<String> columns() {
        boolean quoted = isNext('"') || isNext('\'');
        String name = column();
        if (quoted && text.startsWith(RANGE, at)) {
            at += RANGE.length();
            return range(name, column());
        }
        int dots = name.indexOf(RANGE);
        return quoted || dots < 0 || schema.has(name)
                ? List.of(name)
                : range(
                        name.substring(0, dots).strip(),
                        name.substring(dots + RANGE.length()).strip());
    }

    private List<String> range(String first, String last) {
        int from = schema.indexOf(first, "the data");
        int to = schema.indexOf(last, "the data");
        if (from > to) {
            throw fault("column \"" + first + "\" comes after \"" + last + "\"; write the range the other way round");
        }
        needsType = true;
        return schema.columns().subList(from, to + 1).stream().map(Column::name).toList();
    }

    /** Reads a name in quotes, within which a quote is doubled, or a bare one, whose parentheses must pair up. */
    private String column() {
        if (take('"') || take('\'')) {
            return quoted(text.substring(at - 1, at));
        }
        int start = at;
        for (int open = 0; at < text.length() && (open > 0 || ",)".indexOf(text.charAt(at)) < 0); at++) {
            open += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
        }
        if (at == start) {
            throw expected("a column");
        }
        return text.substring(start, at).strip();
    }

    private String quoted(String quote) {
        int end = text.indexOf(quote, at);
        while (end >= 0 && text.startsWith(quote, end + 1)) {
            end = text.indexOf(quote, end + 2);
        }
        if (end < 0) {
            at = text.length();
            throw expected("a closing quote");
        }
        String name = text.substring(at, end).replace(quote + quote, quote);
        at = end + 1;
        return name;
    }

    private Field randomResizedCrop(Field field, int side) {
        return isNext(',') ? field.randomResizedCrop(side, number()) : field.randomResizedCrop(side);
    }

    private Field normalized(Field field) {
        DoubleStream.Builder numbers = DoubleStream.builder();
        do {
            numbers.add(number());
        } while (isNext(','));
        double[] all = numbers.build().toArray();
        if (all.length % 2 != 0) {
            throw fault("normalize takes the means and then as many deviations, not " + all.length + " numbers");
        }
        return field.normalize(Arrays.copyOf(all, all.length / 2), Arrays.copyOfRange(all, all.length / 2, all.length));
    }

    private Field padded(Field field) {
        return isNext(',') ? field.pad(number()) : field.pad();
    }

    private double number() {
        return Double.parseDouble(argument("[-+]?((\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?|Infinity|NaN)", "a number"));
    }

    private long wholeNumber() {
        return Long.parseLong(argument("[-+]?\\d{1,18}", "a whole number"));
    }

    private int length() {
        return Integer.parseInt(argument("\\d{1,9}", "a length"));
    }

    private String argument(String pattern, String what) {
        if (!take(',')) {
            throw expected("a comma and " + what);
        }
        int start = at;
        String argument = upTo(",)");
        if (!argument.matches(pattern)) {
            at = start;
            throw expected(what);
        }
        return argument;
    }

    private String upTo(String stops) {
        int start = at;
        while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return text.substring(start, at).strip();
    }

    private boolean isNext(char c) {
        while (text.startsWith(" ", at)) {
            at++;
        }
        return at < text.length() && text.charAt(at) == c;
    }

    private boolean take(char c) {
        boolean found = isNext(c);
        at += found ? 1 : 0;
        return found;
    }

    private IllegalArgumentException expected(String what) {
        return fault("expected " + what + " at " + (at < text.length() ? "\"" + text.substring(at) + "\"" : "its end"));
    }

    private IllegalArgumentException fault(String what) {
        return new IllegalArgumentException("--field '" + text + "': " + what);
    }
}
