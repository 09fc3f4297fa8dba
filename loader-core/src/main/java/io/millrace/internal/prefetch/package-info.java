/** The threads that work ahead of the consumer. They change when things happen, never what is delivered. */
@NullMarked
package io.millrace.internal.prefetch;

import org.jspecify.annotations.NullMarked;
