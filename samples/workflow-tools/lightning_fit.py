"""Learns the slope of y = 3x. On USR1, Lightning saves a checkpoint and requeues the job, which then goes on from it."""

import os
import time

import pytorch_lightning as lightning
import torch


class Slope(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.slope = torch.nn.Parameter(torch.zeros(1))

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.5)

    def on_train_start(self):
        self.print("starting at step", self.global_step)

    def training_step(self, x):
        time.sleep(0.25)  # Stands for a larger model
        return (self.slope * x - 3 * x).square().mean()

    def on_train_epoch_end(self):
        self.print("epoch", self.current_epoch)


model = Slope()
trainer = lightning.Trainer(
    accelerator="cpu",
    num_nodes=int(os.environ["SLURM_NNODES"]),
    devices=int(os.environ["SLURM_NTASKS_PER_NODE"]),
    strategy="ddp",
    max_epochs=40,
    logger=False,
    enable_progress_bar=False,
)
trainer.fit(model, torch.utils.data.DataLoader(torch.linspace(-1, 1, 64), batch_size=64))
print(f"rank {trainer.global_rank} of {trainer.world_size}: slope {model.slope.item():.3f}\n", end="")
