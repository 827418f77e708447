"""all-MiniLM-L6-v2, a six-layer BERT, built from torch's layers, without dropout."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
VOCABULARY_SIZE = 30_522
MAX_POSITIONS = 512
WIDTH = 384
HEAD_COUNT = 12
LAYER_COUNT = 6
NORM_EPSILON = 1e-12
PADDING_BIAS = -1e4  # added to the attention logits of padding tokens

# Parts of the checkpoint's parameter names, and their replacements, applied in order.
_CHECKPOINT_NAMES = {
    "embeddings.word_embeddings": "embeddings.tokens",
    "embeddings.position_embeddings": "embeddings.positions",
    "embeddings.token_type_embeddings": "embeddings.segments",
    "embeddings.LayerNorm": "embeddings.norm",
    "encoder.layer": "layers",
    "attention.self.": "",
    "attention.output.dense": "attention_output",
    "attention.output.LayerNorm": "attention_norm",
    "intermediate.dense": "intermediate",
    "output.dense": "output",
    "output.LayerNorm": "output_norm",
}


class Embeddings(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokens = nn.Embedding(VOCABULARY_SIZE, WIDTH)
        self.positions = nn.Embedding(MAX_POSITIONS, WIDTH)
        self.segments = nn.Embedding(2, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, NORM_EPSILON)

    def forward(self, token_ids: Tensor) -> Tensor:
        positions = self.positions(torch.arange(token_ids.shape[1], device=token_ids.device))
        summed = self.tokens(token_ids) + positions + self.segments.weight[0]
        states: Tensor = self.norm(summed)
        return states


class Layer(nn.Module):
    """A post-norm transformer layer. Unlike `nn.TransformerEncoderLayer`, it exports to ONNX with a
    variable sequence length."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(WIDTH, WIDTH) for _ in range(3))
        self.attention_output = nn.Linear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH, NORM_EPSILON)
        self.intermediate = nn.Linear(WIDTH, 4 * WIDTH)
        self.output = nn.Linear(4 * WIDTH, WIDTH)
        self.output_norm = nn.LayerNorm(WIDTH, NORM_EPSILON)

    def forward(self, states: Tensor, attention_bias: Tensor) -> Tensor:
        head_shape = (states.shape[0], -1, HEAD_COUNT, WIDTH // HEAD_COUNT)
        query, key, value = (
            projection(states).view(head_shape).transpose(1, 2)
            for projection in (self.query, self.key, self.value)
        )
        # On a few tokens, this is faster than `scaled_dot_product_attention` and than bfloat16.
        with torch.autocast("cpu", enabled=False):
            logits = query.float() @ key.float().transpose(2, 3) * (WIDTH // HEAD_COUNT) ** -0.5
            attended = (logits + attention_bias).softmax(dim=3) @ value.float()
        attended = self.attention_output(attended.transpose(1, 2).flatten(2))
        states = self.attention_norm(states + attended)
        expanded = functional.gelu(self.intermediate(states))
        states = self.output_norm(states + self.output(expanded))
        return states


class Bert(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embeddings = Embeddings()
        self.layers = nn.ModuleList(Layer() for _ in range(LAYER_COUNT))

    def forward(self, token_ids: Tensor) -> Tensor:
        """Return the last layer's state for each token. An id of 0 is padding."""
        attention_bias = PADDING_BIAS * (token_ids == 0)[:, None, None, :]
        states: Tensor = self.embeddings(token_ids)
        for layer in self.layers:
            states = layer(states, attention_bias)
        return states


def load_pretrained_bert() -> Bert:
    """Download `BASE_MODEL` if it is not cached, and return it."""
    bert = Bert()
    checkpoint = load_file(hf_hub_download(BASE_MODEL, "model.safetensors"))
    parameters = {_translate_name(name): tensor for name, tensor in checkpoint.items()}
    bert.load_state_dict({name: parameters[name] for name in bert.state_dict()})
    return bert


def _translate_name(name: str) -> str:
    for old, new in _CHECKPOINT_NAMES.items():
        name = name.replace(old, new)
    return name
