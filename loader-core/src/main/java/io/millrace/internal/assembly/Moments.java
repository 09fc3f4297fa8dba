package io.millrace.internal.assembly;

import io.millrace.schema.Column;
import java.util.List;

/**
 * The means and standard deviations of one column.
 *
 * @param perChannel whether they are of the last axis, rather than of every element that has a fixed place
 * @param fitted whether they come from data. Otherwise a user gave them, and one pair may serve every channel
 */
public record Moments(boolean perChannel, List<Double> means, List<Double> deviations, boolean fitted) {
    public Moments(boolean perChannel, List<Double> means, List<Double> deviations) {
        this(perChannel, means, deviations, true);
    }

    public Moments {
        if (means.size() != deviations.size()) {
            throw new IllegalArgumentException(
                    "there are " + means.size() + " means but " + deviations.size() + " deviations");
        }
    }

    /** Returns how many means a column needs. Element i of a value belongs to feature i modulo that. */
    public static int features(Column column, boolean perChannel) {
        int features = 1;
        int firstAxis = perChannel ? Math.max(column.rank() - 1, 0) : 0;
        for (int axis = column.rank() - 1; axis >= firstAxis && column.size(axis) != Column.VARIABLE; axis--) {
            features *= column.size(axis);
        }
        return features;
    }

    /** Returns what a centred feature is multiplied by. A constant feature is only centred. */
    double factor(int feature) {
        return deviations.get(feature) > 0 ? 1 / deviations.get(feature) : 1;
    }
}
