"""Training the CTC head on cached encoder states."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from asr.acoustic_model import normalize_states
from asr.alphabet import BLANK
from asr.training.head_graph import DILATIONS, KERNEL_SIZE

# oneDNN compiles a kernel per matrix shape, so batches are padded to a few lengths.
FRAME_COUNT_MULTIPLE = 256


@dataclass(frozen=True, slots=True)
class Example:
    states: NDArray[np.float16]  # Shape (frames, layers, hidden size).
    labels: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TrainingOptions:
    seed: int = 0
    epoch_count: int = 8
    hidden_size: int = 256
    batch_frame_count: int = 1500
    learning_rate: float = 2e-3
    weight_decay: float = 0.1
    feature_dropout: float = 0.35
    time_dropout: float = 0.2


class Block(nn.Module):
    """A residual dilated convolution, written as a matrix product because that is fastest on a CPU."""

    def __init__(self, size: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(size)
        self.convolution = nn.Linear(KERNEL_SIZE * size, size)

    def forward(self, hidden: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        normalized = self.norm(hidden) * mask
        padded = functional.pad(normalized, (0, 0, self.dilation, self.dilation))
        taps = [padded[: -2 * self.dilation], normalized, padded[2 * self.dilation :]]
        return hidden + functional.silu(self.convolution(torch.cat(taps, dim=1)))


class Head(nn.Module):
    def __init__(self, input_size: int, hidden_size: int, label_count: int) -> None:
        super().__init__()
        self.projection = nn.Linear(input_size, hidden_size)
        self.blocks = nn.ModuleList(Block(hidden_size, dilation) for dilation in DILATIONS)
        self.norm = nn.LayerNorm(hidden_size)
        self.output = nn.Linear(hidden_size, label_count)

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        hidden = self.projection(states)
        for block in self.blocks:
            hidden = block(hidden, mask)
        return self.output(self.norm(hidden)).float().log_softmax(dim=1)


def train_head(
    examples: Sequence[Example], label_count: int, options: TrainingOptions
) -> dict[str, NDArray[np.float32]]:
    """Return the weights that `asr.training.head_graph.write_head_graph` takes."""
    torch.manual_seed(options.seed)
    rng = np.random.default_rng(options.seed)
    sample = examples[:: 1 + len(examples) // 200]
    scale = 1 / (np.concatenate([normalize_states(example.states) for example in sample]).std(axis=0) + 1e-5)
    inputs = [torch.from_numpy(normalize_states(example.states) * scale).bfloat16() for example in examples]
    lengths = np.array([len(states) for states in inputs])
    batches = [
        batch
        for _ in range(options.epoch_count)
        for batch in _draw_batches(lengths, options.batch_frame_count, rng)
    ]
    head = Head(len(scale), options.hidden_size, label_count)
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=options.weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, options.learning_rate, len(batches), pct_start=0.1
    )
    for batch in tqdm(batches, "Head", unit="batch", disable=None):
        labels = [examples[index].labels for index in batch]
        loss = _compute_loss(head, [inputs[index] for index in batch], labels, options)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimizer.step()
        schedule.step()
    weights = {name: tensor.numpy() for name, tensor in head.state_dict().items()}
    weights["projection.weight"] *= scale
    return weights


def _draw_batches(lengths: NDArray[np.int64], frame_count: int, rng: Generator) -> list[NDArray[np.int64]]:
    order = rng.permutation(len(lengths))
    return np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // frame_count)) + 1)


def _compute_loss(
    head: Head, inputs: list[torch.Tensor], labels: list[tuple[int, ...]], options: TrainingOptions
) -> torch.Tensor:
    """Run the examples as one sequence, with masked gaps that the convolutions cannot reach across."""
    lengths = [len(states) for states in inputs]
    starts = np.cumsum([0, *(length + max(DILATIONS) for length in lengths)]).tolist()
    spans = [slice(start, start + length) for start, length in zip(starts, lengths, strict=False)]
    frame_count = starts[-1] - starts[-1] % -FRAME_COUNT_MULTIPLE
    states = inputs[0].new_zeros(frame_count, inputs[0].shape[1])
    mask = states.new_zeros(frame_count, 1)
    for span, example_states in zip(spans, inputs, strict=True):
        feature_mask = functional.dropout(states.new_ones(states.shape[1]), options.feature_dropout)
        torch.mul(example_states, feature_mask, out=states[span])
        mask[span] = 1
    states *= functional.dropout(mask, options.time_dropout)
    with torch.autocast("cpu", torch.bfloat16):
        log_probs = head(states, mask)
    loss = functional.ctc_loss(
        nn.utils.rnn.pad_sequence([log_probs[span] for span in spans]),
        torch.tensor([label for sequence in labels for label in sequence], dtype=torch.long),
        lengths,
        [len(sequence) for sequence in labels],
        BLANK,
        reduction="sum",
        zero_infinity=True,
    )
    return loss / sum(lengths)
