/**
 * A worked example of the library: Fashion-MNIST, from its IDX files to a model that learns. Start at
 * {@link io.millrace.cli.demo.Training}.
 */
@NullMarked
package io.millrace.cli.demo;

import org.jspecify.annotations.NullMarked;
