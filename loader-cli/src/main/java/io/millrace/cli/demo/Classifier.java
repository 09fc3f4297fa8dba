package io.millrace.cli.demo;

import java.nio.FloatBuffer;
import java.util.Arrays;

/** Softmax regression: a weight for each class and pixel, learned by gradient descent. For one thread. */
public final class Classifier {
    private final float[][] weights;
    private final float[][] gradients;
    // An image, and then a 1 whose weight is the bias.
    private final float[] input;
    private final float[] chances;
    private final int pixels;

    Classifier(int pixels, int classes) {
        this.pixels = pixels;
        weights = new float[classes][pixels + 1];
        gradients = new float[classes][pixels + 1];
        input = new float[pixels + 1];
        input[pixels] = 1;
        chances = new float[classes];
    }

    /** Takes one step, for images shaped {@code [records, pixels]} and targets shaped {@code [records, classes]}. */
    void learn(FloatBuffer images, FloatBuffer targets, int records, float rate) {
        for (int record = 0; record < records; record++) {
            predict(images, record);
            for (int c = 0; c < chances.length; c++) {
                addScaled(gradients[c], input, chances[c] - targets.get(record * chances.length + c));
            }
        }
        for (int c = 0; c < chances.length; c++) {
            addScaled(weights[c], gradients[c], -rate / records);
            Arrays.fill(gradients[c], 0);
        }
    }

    /** Returns the likeliest class of one of a batch's images, and leaves each class's chance in {@link #chances}. */
    int predict(FloatBuffer images, int record) {
        images.get(record * pixels, input, 0, pixels);
        int best = 0;
        for (int c = 0; c < chances.length; c++) {
            chances[c] = dot(weights[c], input);
            best = chances[c] > chances[best] ? c : best;
        }
        float highest = chances[best];
        float total = 0;
        for (int c = 0; c < chances.length; c++) {
            chances[c] = (float) StrictMath.exp(chances[c] - highest);
            total += chances[c];
        }
        for (int c = 0; c < chances.length; c++) {
            chances[c] /= total;
        }
        return best;
    }

    private static float dot(float[] one, float[] other) {
        float sum = 0;
        for (int i = 0; i < one.length; i++) {
            sum += one[i] * other[i];
        }
        return sum;
    }

    private static void addScaled(float[] target, float[] source, float factor) {
        for (int i = 0; i < target.length; i++) {
            target[i] += factor * source[i];
        }
    }
}
