/** Immutable descriptions of data; start at {@link io.millrace.schema.Schema}. Nothing here touches a file. */
@NullMarked
package io.millrace.schema;

import org.jspecify.annotations.NullMarked;
