/**
 * Sources that show other sources; start at {@link io.millrace.internal.view.View}. A view renumbers columns or
 * rewrites ids and hands the batch on, so values stay where the file has them. It never closes its parent.
 */
@NullMarked
package io.millrace.internal.view;

import org.jspecify.annotations.NullMarked;
