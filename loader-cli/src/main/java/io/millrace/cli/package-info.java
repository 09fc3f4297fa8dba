/**
 * The {@code millrace} command; start at {@link io.millrace.cli.Main}. It parses options and prints results, and does
 * everything else through the library's public API.
 */
@NullMarked
package io.millrace.cli;

import org.jspecify.annotations.NullMarked;
