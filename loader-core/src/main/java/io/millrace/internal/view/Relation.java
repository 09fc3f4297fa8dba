package io.millrace.internal.view;

/** How a column's value is compared with another. It prints as its symbol. */
public enum Relation {
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">="),
    EQUAL("="),
    UNEQUAL("!=");

    private final String symbol;

    Relation(String symbol) {
        this.symbol = symbol;
    }

    public static Relation parse(String symbol) {
        for (Relation relation : values()) {
            if (relation.symbol.equals(symbol.equals("==") ? "=" : symbol)) {
                return relation;
            }
        }
        throw new IllegalArgumentException("no comparison \"" + symbol + "\"; use one of < <= > >= = == !=");
    }

    @Override
    public String toString() {
        return symbol;
    }
}
