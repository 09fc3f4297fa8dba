/**
 * Turns image files into pixels and back; start at {@code Decoder}. Pixels come from the stored samples, never through
 * Java's colour spaces, which would brighten grey images and apply profiles that other training tools ignore.
 */
@NullMarked
package io.millrace.images.codec;

import org.jspecify.annotations.NullMarked;
