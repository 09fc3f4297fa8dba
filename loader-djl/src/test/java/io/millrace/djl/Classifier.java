package io.millrace.djl;

import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Blocks;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.core.Linear;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.Trainer;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import java.util.function.UnaryOperator;

/** A network with one hidden layer for one-hot labels, which always starts from the same weights. */
record Classifier(Model model, Trainer trainer) implements AutoCloseable {
    static final int CLASSES = 10;

    static Classifier of(int inputs, UnaryOperator<DefaultTrainingConfig> additions) {
        Engine.getInstance().setRandomSeed(1);
        Model model = Model.newInstance("classifier");
        model.setBlock(new SequentialBlock()
                .add(Blocks.batchFlattenBlock())
                .add(Linear.builder().setUnits(64).build())
                .add(Activation.reluBlock())
                .add(Linear.builder().setUnits(CLASSES).build()));
        Loss loss = Loss.softmaxCrossEntropyLoss("loss", 1, -1, false, true);
        Optimizer sgd =
                Optimizer.sgd().setLearningRateTracker(Tracker.fixed(0.05f)).build();
        Trainer trainer = model.newTrainer(additions.apply(new DefaultTrainingConfig(loss).optOptimizer(sgd)));
        trainer.initialize(new Shape(1, inputs));
        return new Classifier(model, trainer);
    }

    @Override
    public void close() {
        trainer.close();
        model.close();
    }
}
