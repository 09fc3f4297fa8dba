/** LIBSVM's and SVMlight's text: a line for each record, with its labels and then its sparse features. */
@NullMarked
package io.millrace.formats.libsvm;

import org.jspecify.annotations.NullMarked;
