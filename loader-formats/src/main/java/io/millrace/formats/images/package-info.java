/**
 * Imports a folder of JPEG and PNG images with a subfolder per class; start at {@code ImageFolderFormat}. Pixels come
 * from the stored samples, never through Java's colour spaces, which would brighten grey images and apply profiles that
 * other training tools ignore.
 */
@NullMarked
package io.millrace.formats.images;

import org.jspecify.annotations.NullMarked;
