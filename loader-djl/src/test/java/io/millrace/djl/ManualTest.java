package io.millrace.djl;

import io.millrace.docs.Snippets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(NeedsPyTorch.class)
class ManualTest {
    private static final String IMPORTS = """
            import ai.djl.Model;
            import ai.djl.ndarray.NDManager;
            import ai.djl.ndarray.types.Shape;
            import ai.djl.nn.*;
            import ai.djl.nn.core.Linear;
            import ai.djl.training.*;
            import ai.djl.training.loss.Loss;
            import io.millrace.djl.DjlDataset;
            """;

    @Test
    void everyJavaSnippetRuns(@TempDir Path folder) throws Exception {
        Snippets.writeImages(folder);
        Snippets.run("docs/djl.md", folder, IMPORTS, "", List.of("-Dai.djl.offline=true", "-DOPT_OUT_TRACKING=true"));
    }
}
