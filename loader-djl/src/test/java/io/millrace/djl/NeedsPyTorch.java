package io.millrace.djl;

import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips tests where PyTorch's native libraries are missing or cannot load. */
final class NeedsPyTorch implements ExecutionCondition {
    private static final ConditionEvaluationResult RESULT = loadEngine();

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return RESULT;
    }

    private static ConditionEvaluationResult loadEngine() {
        // The build sets these too, but an IDE may not.
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("OPT_OUT_TRACKING", "true");
        if (NeedsPyTorch.class.getResource("/native/lib/pytorch.properties") == null) {
            return ConditionEvaluationResult.disabled("the build has no native PyTorch for this platform");
        }
        try {
            return ConditionEvaluationResult.enabled(
                    "PyTorch " + Engine.getEngine("PyTorch").getVersion());
        } catch (EngineException | LinkageError e) {
            return ConditionEvaluationResult.disabled("native PyTorch does not load here: " + e + ", " + e.getCause());
        }
    }
}
