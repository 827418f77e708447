"""Exports the encoder as 8-bit ONNX, which runs without torch."""

import tempfile
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic

from ai.training.judge_model.bert import BASE_MODEL
from ai.training.judge_model.network import Network
from ai.words.scoring.model import ENCODER_FILE, TOKENIZER_FILE, Encoding


def save_tokenizer() -> None:
    TOKENIZER_FILE.write_bytes(Path(hf_hub_download(BASE_MODEL, "tokenizer.json")).read_bytes())


def save_encoder(network: Network) -> None:
    with tempfile.TemporaryDirectory() as directory:
        float_model = Path(directory) / "float.onnx"
        torch.onnx.export(
            network,
            (torch.tensor([[101, 2000, 2001, 102]]),),
            float_model,
            input_names=["tokens"],
            output_names=list(Encoding._fields),
            dynamic_axes={"tokens": {1: "length"}},
            opset_version=17,
            dynamo=False,
        )
        # With the full range of weights, sums overflow on processors that lack VNNI.
        quantize_dynamic(
            float_model,
            ENCODER_FILE,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
