package io.millrace.formats.cntk;

import io.millrace.Format;
import java.nio.file.Path;

/** Reads configurations that can name any file without letting them open it. */
public final class Confined {
    private Confined() {}

    /** Returns the format with every name taken as that of a file directly in a folder. */
    public static Format to(Path folder) {
        return new ReaderConfigFormat(name -> folder.resolve(name.replaceAll("[^\\w.]|\\.\\.", "_")));
    }
}
