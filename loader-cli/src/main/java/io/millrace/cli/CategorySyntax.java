package io.millrace.cli;

import io.millrace.Categories;
import io.millrace.Dataset;
import io.millrace.ReadOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gathers the arguments that give a step its categories: their names, data to fit them on, or a saved file. */
final class CategorySyntax {
    private static final Pattern SETTING = Pattern.compile("(from|saved|min|top|unknown)=(.+)");

    private final Function<String, IllegalArgumentException> fault;
    private final List<String> names = new ArrayList<>();
    private final Map<String, String> settings = new HashMap<>();

    CategorySyntax(Function<String, IllegalArgumentException> fault) {
        this.fault = fault;
    }

    static boolean isSetting(String argument) {
        return SETTING.matcher(argument).matches();
    }

    void add(String argument) {
        Matcher setting = SETTING.matcher(argument);
        if (!setting.matches()) {
            addName(argument);
        } else if (settings.put(setting.group(1), setting.group(2)) != null) {
            throw fault.apply(setting.group(1) + "= is given twice");
        }
    }

    void addName(String name) {
        names.add(name);
    }

    /** Returns the categories of each of some columns. */
    Map<String, Categories> of(List<String> columns) {
        check();
        Map<String, Categories> all = new HashMap<>();
        String from = settings.get("from");
        String saved = settings.get("saved");
        try {
            if (from == null) {
                Categories given = saved == null ? Categories.of(names) : Categories.load(Path.of(saved));
                columns.forEach(column -> all.put(column, given));
            } else {
                try (Dataset data = Inputs.open(List.of(from), ReadOptions.defaults())) {
                    for (String column : columns) {
                        all.put(column, fit(data, column));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if ("true".equals(settings.get("unknown"))) {
            all.replaceAll((column, categories) -> categories.withUnknownSlot());
        }
        return all;
    }

    private void check() {
        if (given("from", "saved") + Integer.signum(names.size()) != 1) {
            throw fault.apply("give the categories in one way: their names, as in category(label,cat,dog);"
                    + " from=PATH, the training data to fit them on; or saved=FILE");
        }
        if (given("min", "top") > given("from")) {
            throw fault.apply("give one of min= and top= at most, and only with from=PATH");
        }
        if (!settings.getOrDefault("unknown", "true").equals("true")) {
            throw fault.apply("write unknown=true for a slot that takes all other values, or leave it out");
        }
    }

    private Categories fit(Dataset data, String column) throws IOException {
        if (settings.containsKey("min")) {
            return Categories.fitAtLeast(data, column, count("min"));
        }
        return settings.containsKey("top")
                ? Categories.fitMostFrequent(data, column, count("top"))
                : Categories.fit(data, column);
    }

    private long given(String... keys) {
        return Arrays.stream(keys).filter(settings::containsKey).count();
    }

    private int count(String key) {
        String text = settings.getOrDefault(key, "");
        if (!text.matches("\\d{1,9}")) {
            throw fault.apply(key + "= takes a count, not \"" + text + "\"");
        }
        return Integer.parseInt(text);
    }
}
