package io.millrace;

/**
 * The part of a stored image that a tensor shows, in the pixels of the upright image. It is fractional for a crop that
 * follows a resize, and reaches past the image where a crop was padded.
 *
 * @param flipped whether the tensor shows it mirrored from left to right
 * @see Tensor#crop(int)
 */
public record Crop(double left, double top, double width, double height, boolean flipped) {
    /** Returns where an x of the stored image lies in the tensor's image: from 0 at its left edge to 1 at its right. */
    public double mapX(double x) {
        return (flipped ? left + width - x : x - left) / width;
    }

    /** Returns where a y of the stored image lies in the tensor's image: from 0 at its top edge to 1 at its bottom. */
    public double mapY(double y) {
        return (y - top) / height;
    }
}
