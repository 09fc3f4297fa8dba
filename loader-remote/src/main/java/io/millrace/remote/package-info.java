/**
 * Reads {@code https://}, {@code http://} and {@code s3://} for {@link io.millrace.Dataset#open(java.net.URI)}, which
 * finds this module on the class path. Both kinds of address are fetched by {@code HttpFile}; the AWS SDK only signs.
 *
 * <p>A URL's user, password and query are secret: they go to their own server, and nowhere else.
 */
@NullMarked
package io.millrace.remote;

import org.jspecify.annotations.NullMarked;
