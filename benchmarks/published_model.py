"""Prints transformers' embeddings of the photos and texts that standard input lists, all as JSON.

It runs in an environment of its own, so that the project needs no PyTorch.
"""

import json
import sys

import torch
from PIL import Image
from transformers import AutoModel, AutoProcessor

source, paths, texts = json.load(sys.stdin)
images = [Image.open(path).convert("RGB") for path in paths]
processor, model = AutoProcessor.from_pretrained(source), AutoModel.from_pretrained(source)
with torch.no_grad():
    output = model(
        **processor(text=texts, images=images, padding="max_length", max_length=64, return_tensors="pt")
    )
json.dump([output.image_embeds.tolist(), output.text_embeds.tolist()], sys.stdout)
