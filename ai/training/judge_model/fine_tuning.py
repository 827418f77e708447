"""Trains the encoder's four objectives: fit, wit, sense and style."""

from collections.abc import Iterable, Sequence
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from ai.training.judge_model.batches import Batch
from ai.training.judge_model.network import Network

STEP_COUNT = 1400
WARMUP_STEP_COUNT = 20
DECAY_SHARE = 0.35  # of the steps, at the end
ENCODER_LEARNING_RATE, HEAD_LEARNING_RATE = 1.2e-4, 3e-3
LOSS_WEIGHTS = {"fit": 1.2, "wit": 2.0, "sense": 3.0, "style": 1.5}
LABEL_SMOOTHING = 0.05  # some jokes are dull, and some generated nonsense is funny
LOG_INTERVAL = 50


def train_network(network: Network, batches: Iterable[Batch], step_count: int) -> None:
    """Train `network` in place, and leave it in evaluation mode."""
    network.train()
    heads = [*network.biases.parameters(), *network.styles.parameters()]
    body = [*network.bert.parameters(), *network.queries.parameters()]
    optimizer = torch.optim.AdamW(
        [
            {"params": body, "lr": ENCODER_LEARNING_RATE},
            {"params": heads, "lr": HEAD_LEARNING_RATE},
        ],
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: _compute_rate_factor(step, step_count)
    )
    for step, batch in enumerate(islice(batches, step_count), start=1):
        losses = _compute_losses(network, batch)
        optimizer.zero_grad()
        torch.autograd.backward(sum(LOSS_WEIGHTS[name] * loss for name, loss in losses.items()))
        torch.nn.utils.clip_grad_norm_(body, 1.0)
        optimizer.step()
        schedule.step()
        if step % LOG_INTERVAL == 0:
            summary = ", ".join(f"{name} {loss.item():.2f}" for name, loss in losses.items())
            print(f"{step}/{step_count}: {summary}", flush=True)
    network.eval()


def _compute_rate_factor(step: int, step_count: int) -> float:
    return min((step + 1) / WARMUP_STEP_COUNT, 1, (1 - step / step_count) / DECAY_SHARE)


def _compute_losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    examples = batch.examples
    _, queries, _, _ = network.encode_texts(batch.prompts)
    embeddings, _, biases, style_logits = network.encode_texts([each.text for each in examples])
    fit, wit, sense = torch.einsum("cqw,ew->qce", queries, embeddings) + biases.T[:, None]

    card_indices = _to_labels([each.card_index for each in examples], fit)
    makes_sense = _to_labels([each.makes_sense for each in examples], fit)
    is_joke = _to_labels([each.is_joke for each in examples], fit)
    styles = _to_labels([each.style for each in examples], fit)
    own_card = card_indices.clamp(min=0)[None]
    return {
        "fit": _compute_fit_loss(fit[:, makes_sense != 0], card_indices[makes_sense != 0]),
        "wit": _compute_binary_loss(wit.gather(0, own_card)[0], is_joke),
        "sense": _compute_binary_loss(sense.gather(0, own_card)[0], makes_sense),
        "style": functional.cross_entropy(style_logits, styles, ignore_index=-1),
    }


def _to_labels(values: Sequence[int | None], logits: Tensor) -> Tensor:
    """Return `values` as a tensor on the device of `logits`, with -1 for None."""
    labels = [-1 if value is None else int(value) for value in values]
    return torch.tensor(labels, device=logits.device)


def _compute_fit_loss(logits: Tensor, card_indices: Tensor) -> Tensor:
    """Return a symmetric contrastive loss. `logits` has a row per card and a column per text."""
    is_own = card_indices == torch.arange(len(logits), device=logits.device)[:, None]
    (answers,) = torch.where(card_indices >= 0)
    cards = card_indices[answers]
    negatives = logits.masked_fill(is_own, -torch.inf).logsumexp(dim=1)
    against_answers = functional.softplus(negatives[cards] - logits[cards, answers]).mean()
    against_cards = functional.cross_entropy(logits.T[answers], cards)
    return (against_answers + against_cards) / 2


def _compute_binary_loss(logits: Tensor, labels: Tensor) -> Tensor:
    targets = labels[labels >= 0].float().clamp(LABEL_SMOOTHING, 1 - LABEL_SMOOTHING)
    return functional.binary_cross_entropy_with_logits(logits[labels >= 0], targets)
