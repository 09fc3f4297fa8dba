package io.millrace.internal.assembly;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.source.Pixels;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;

/** One of a field's steps on images. Each means what torchvision's of the same name does. */
public sealed interface ImageStep {
    /** The longest side that a step may ask for. */
    int MAX_SIDE = 1 << 15;

    /** Does the step to an image. */
    void apply(Canvas image, RandomGenerator random) throws DataException;

    /** Returns the result's size along one axis, given the image's sizes along it and across it. Any may be variable. */
    default int size(int along, int across) {
        return along;
    }

    /** Tells whether it matters to the step that levels run from 0, which is black, to 255. */
    default boolean needsLevels() {
        return false;
    }

    /** Resizes the shorter side, and keeps the aspect. */
    record Resize(int shorter) implements ImageStep {
        public Resize {
            checkSide(shorter);
        }

        @Override
        public void apply(Canvas image, RandomGenerator random) throws DataException {
            image.resize(size(image.width(), image.height()), size(image.height(), image.width()), true);
        }

        @Override
        public int size(int along, int across) {
            if (along == Column.VARIABLE || across == Column.VARIABLE) {
                return Column.VARIABLE;
            }
            return along <= across || across == 0 ? shorter : (int) ((double) shorter * along / across);
        }
    }

    /** Keeps a square in the middle, with zeros around an image that is smaller. */
    record CenterCrop(int side) implements ImageStep {
        public CenterCrop {
            checkSide(side);
        }

        @Override
        public void apply(Canvas image, RandomGenerator random) {
            image.crop(start(image.width()), start(image.height()), side, side);
        }

        @Override
        public int size(int along, int across) {
            return side;
        }

        @Override
        public boolean needsLevels() {
            return true;
        }

        /** Python rounds a half to the even side. */
        private int start(int size) {
            return size < side ? -((side - size) / 2) : (int) Math.rint((size - side) / 2.0);
        }
    }

    /** Keeps a square at a random place of the image, after putting so many zeros around it. */
    record RandomCrop(int side, int padding) implements ImageStep {
        public RandomCrop {
            checkSide(side);
            if (padding < 0 || padding > MAX_SIDE) {
                throw new IllegalArgumentException("a padding is from 0 to " + MAX_SIDE + " pixels, not " + padding);
            }
        }

        @Override
        public void apply(Canvas image, RandomGenerator random) throws DataException {
            long spareRows = image.height() + 2L * padding - side;
            long spareColumns = image.width() + 2L * padding - side;
            if (spareRows < 0 || spareColumns < 0) {
                throw image.fault("is " + image.width() + "x" + image.height() + " where a random crop of " + side
                        + " is taken; resize it first, or give the crop more padding");
            }
            int top = upTo(spareRows, random) - padding;
            image.crop(upTo(spareColumns, random) - padding, top, side, side);
        }

        @Override
        public int size(int along, int across) {
            return side;
        }

        @Override
        public boolean needsLevels() {
            return padding > 0;
        }
    }

    /** Resizes to a square a crop of a random place, area and aspect. */
    record RandomResizedCrop(int side, double minArea) implements ImageStep {
        private static final int TRIES = 10;
        private static final double MAX_ASPECT = 4.0 / 3;
        private static final double LOG_MAX_ASPECT = StrictMath.log(MAX_ASPECT);

        public RandomResizedCrop {
            checkSide(side);
            if (!(minArea > 0 && minArea <= 1)) {
                throw new IllegalArgumentException(
                        "a crop's least area is a fraction above 0 and up to 1, not " + minArea);
            }
        }

        @Override
        public void apply(Canvas image, RandomGenerator random) throws DataException {
            if (!cropsAtRandom(image, random)) {
                int width = (int) Math.min(image.width(), Math.rint(image.height() * MAX_ASPECT));
                int height = (int) Math.min(image.height(), Math.rint(image.width() * MAX_ASPECT));
                image.crop((image.width() - width) / 2, (image.height() - height) / 2, width, height);
            }
            image.resize(side, side, false);
        }

        @Override
        public int size(int along, int across) {
            return side;
        }

        private boolean cropsAtRandom(Canvas image, RandomGenerator random) {
            for (int attempt = 0; attempt < TRIES; attempt++) {
                double area = (minArea + (1 - minArea) * fraction(random)) * image.width() * image.height();
                double aspect = StrictMath.exp((2 * fraction(random) - 1) * LOG_MAX_ASPECT);
                int width = (int) Math.rint(Math.sqrt(area * aspect));
                int height = (int) Math.rint(Math.sqrt(area / aspect));
                if (width > 0 && width <= image.width() && height > 0 && height <= image.height()) {
                    int top = upTo(image.height() - height, random);
                    image.crop(upTo(image.width() - width, random), top, width, height);
                    return true;
                }
            }
            return false;
        }
    }

    /** Mirrors half of the images. */
    record Flip() implements ImageStep {
        @Override
        public void apply(Canvas image, RandomGenerator random) {
            if (random.nextLong() < 0) {
                image.flip();
            }
        }
    }

    /** The user's own change of the levels. */
    record Edit(BiConsumer<Pixels, RandomGenerator> change) implements ImageStep {
        @Override
        public void apply(Canvas image, RandomGenerator random) throws DataException {
            Pixels pixels = image.pixels();
            int channels = pixels.channels();
            change.accept(pixels, random);
            if (pixels.width() != image.width() || pixels.height() != image.height() || pixels.channels() != channels) {
                throw new IllegalStateException("a step given to editPixels() must keep the image's shape");
            }
        }

        @Override
        public boolean needsLevels() {
            return true;
        }
    }

    /** Returns the size of an image's first axis after some steps. Swap the arguments for that of its second. */
    static int size(List<ImageStep> steps, int along, int across) {
        int first = along;
        int second = across;
        for (int i = 0; i < steps.size(); i++) {
            int next = steps.get(i).size(first, second);
            second = steps.get(i).size(second, first);
            first = next;
        }
        return first;
    }

    /** Returns a column of images as it is after some steps. */
    static Column column(List<ImageStep> steps, Column images) {
        int[] shape = images.shape();
        shape[0] = size(steps, images.size(0), images.size(1));
        shape[1] = size(steps, images.size(1), images.size(0));
        return Column.of(images.name(), images.type(), shape);
    }

    private static void checkSide(int side) {
        if (side < 1 || side > MAX_SIDE) {
            throw new IllegalArgumentException("an image's side is from 1 to " + MAX_SIDE + " pixels, not " + side);
        }
    }

    /** Draws with {@code nextLong} alone, since a JDK may change how the other methods use it. */
    private static double fraction(RandomGenerator random) {
        return (double) (random.nextLong() >>> 11) * 0x1p-53;
    }

    private static int upTo(long max, RandomGenerator random) {
        return (int) (fraction(random) * (double) (max + 1));
    }
}
