/**
 * Makes datasets of images from class folders, WebDataset tars and tables. Each source shows its images as a column of
 * files, and {@code ImageImport} does the rest for all of them.
 */
@NullMarked
package io.millrace.images;

import org.jspecify.annotations.NullMarked;
