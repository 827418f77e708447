"""The trainable encoder. `ai.words.scoring.model.Encoding` describes its outputs."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ai.training.judge_model.bert import WIDTH, Bert
from ai.words.scoring.model import Style, load_tokenizer

FROZEN_LAYER_COUNT = 2
CHUNK_SIZE = 64  # texts are sorted by length and run in chunks, to limit padding

# For fit, wit and sense: the initial logit per unit of cosine similarity to the prompt.
INITIAL_SIMILARITY_WEIGHTS = (14.0, -3.0, 0.0)
LOGIT_SCALE = 10  # embeddings have unit length, so logits need a factor
# Mixed precision halves the training time where the CPU supports it, and is far slower elsewhere.
_HAS_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)


class Network(nn.Module):
    def __init__(self, bert: Bert) -> None:
        super().__init__()
        self.bert = bert
        bert.embeddings.requires_grad_(False)  # most tokens do not occur in the training data
        bert.layers[:FROZEN_LAYER_COUNT].requires_grad_(False)
        self.register_buffer("similarity_weights", torch.tensor(INITIAL_SIMILARITY_WEIGHTS))
        self.queries = _create_zero_layer(len(INITIAL_SIMILARITY_WEIGHTS) * WIDTH)
        self.biases = _create_zero_layer(len(INITIAL_SIMILARITY_WEIGHTS))
        self.styles = _create_zero_layer(len(Style))

    def forward(self, token_ids: Tensor) -> tuple[Tensor, ...]:
        states = self.bert(token_ids)
        embedding = functional.normalize((states * (token_ids > 0)[..., None]).sum(dim=1), dim=1)
        queries = LOGIT_SCALE * self.queries(embedding).view(embedding.shape[0], -1, WIDTH)
        queries = queries + self.similarity_weights[:, None] * embedding[:, None]
        biases, style_logits = self.biases(embedding), self.styles(embedding)
        return embedding, queries, LOGIT_SCALE * biases, LOGIT_SCALE * style_logits

    def encode_texts(self, texts: Sequence[str]) -> list[Tensor]:
        """Return each output for all of `texts`, in order, as float32."""
        token_ids = [torch.tensor(load_tokenizer().encode(text).ids) for text in texts]
        order = torch.tensor([len(ids) for ids in token_ids]).argsort(stable=True)
        chunks = []
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
            for indices in order.split(CHUNK_SIZE):
                rows = [token_ids[index] for index in indices.tolist()]
                padded = nn.utils.rnn.pad_sequence(rows, batch_first=True)
                chunks.append(self(padded.to(self.similarity_weights.device)))
        return [torch.cat(parts)[order.argsort()].float() for parts in zip(*chunks, strict=True)]


def _create_zero_layer(output_count: int) -> nn.Linear:
    layer = nn.Linear(WIDTH, output_count)
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer
