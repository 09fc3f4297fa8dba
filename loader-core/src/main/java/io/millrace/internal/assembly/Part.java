package io.millrace.internal.assembly;

/** One column's share of a field, as the user described it. */
public record Part(Content content, PartOptions steps) {
    /** Returns the column of a part that has one. */
    String column() {
        return ((Content.OfColumn) content).column();
    }
}
