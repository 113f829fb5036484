"""Times or trains benepar. It runs in benepar's environment, reads a job as JSON and prints the result as JSON.

The network is benepar_en3's: T5-small and two further layers. Timing leaves its head untrained, which costs the same.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from types import SimpleNamespace
from typing import Any

import nltk
import torch
import transformers
from benepar import nkutil, parse_chart
from benepar.decode_chart import ChartDecoder
from benepar.ptb_unescape import guess_space_after, ptb_unescape

ENCODER = {"use_pretrained": True, "pretrained_model": "google-t5/t5-small", "use_chars_lstm": False}
LAYERS = {"use_encoder": True, "num_layers": 2, "d_model": 1024, "num_heads": 8, "d_kv": 64, "d_ff": 2048}
HEADS = {"d_label_hidden": 256, "d_tag_hidden": 256, "predict_tags": True, "force_root_constituent": True}
DROPOUT = dict.fromkeys(["morpho_emb_dropout", "attention_dropout", "relu_dropout", "residual_dropout"], 0.1)
LEARN_RATE, BATCH_SIZE, MAX_TRAINING_WORDS = 3e-4, 32, 100


def with_encoder(folder: str, name: str, **sizes: Any) -> dict[str, Any]:
    """The settings for another encoder, cut to these sizes, with no layers above it."""
    transformers.logging.set_verbosity_error()
    transformers.AutoModel.from_pretrained(name, ignore_mismatched_sizes=True, **sizes).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return {"pretrained_model": folder, "use_encoder": False, "d_model": 256}


def build(trees: list[nltk.Tree], changes: dict[str, Any]) -> Any:
    tags = sorted({"UNK", *(tag for tree in trees for _, tag in tree.pos())})
    settings = nkutil.HParams(**ENCODER | LAYERS | HEADS | DROPOUT | changes, encoder_max_len=512, tag_loss_scale=5.0)
    numbers = dict(zip(tags, range(len(tags)), strict=True))
    return parse_chart.ChartParser(numbers, ChartDecoder.build_vocab(trees), None, settings).float()


def sentence(words: list[str], tree: nltk.Tree | None = None) -> Any:
    tagged = tree.pos() if tree else [(word, "UNK") for word in words]
    return SimpleNamespace(
        words=ptb_unescape(words), space_after=guess_space_after(words), tree=tree, pos=lambda: tagged
    )


def measure(parser: Any, job: Any) -> dict[str, float]:
    def seconds(sentences: list[list[str]]) -> float:
        inputs = [sentence(words) for words in sentences]
        start = time.perf_counter()
        parser.parse(inputs, return_compressed=True, subbatch_max_tokens=500)  # as its spaCy component does
        return time.perf_counter() - start

    seconds(job["sentences"][:20])
    rate = len(job["sentences"]) / seconds(job["sentences"])
    return {"rate": rate, "single": statistics.median(seconds([job["single"]]) for _ in range(20))}


def train(parser: Any, trees: list[nltk.Tree], epochs: int) -> None:
    """benepar's own loss under Adam, with the warm-up, decay and bfloat16 that our runs have."""
    examples = [sentence(tree.leaves(), tree) for tree in trees if len(tree.leaves()) <= MAX_TRAINING_WORDS]
    batches = []
    for _ in range(epochs):
        examples.sort(key=lambda example: (len(example.words), random.random()))
        cut = [examples[i : i + BATCH_SIZE] for i in range(0, len(examples), BATCH_SIZE)]
        batches += random.sample(cut, len(cut))
    optimizer = torch.optim.Adam(parser.parameters(), betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARN_RATE, len(batches), pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    scores = torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())(parser.forward)
    parser.forward = lambda batch: [part.float() for part in scores(batch)]
    parser.train()
    for step, batch in enumerate(batches, 1):
        for _, encoded in parser.encode_and_collate_subbatches(batch, 2000):
            parser.compute_loss(encoded).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            print(f"benepar: step {step} of {len(batches)}", file=sys.stderr)
    del parser.forward


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    job = json.load(sys.stdin)
    trees = [nltk.Tree.fromstring(f"(TOP {tree})") for tree in job["trees"]]
    with tempfile.TemporaryDirectory() as folder:
        parser = build(trees, with_encoder(folder, **job["encoder"]) if "encoder" in job else {})
    if "epochs" in job:
        train(parser, trees, job["epochs"])
        found = parser.parse([sentence(words) for words in job["sentences"]], subbatch_max_tokens=500)
        print(json.dumps([tree.pformat(sys.maxsize) for tree in found]))
    else:
        print(json.dumps(measure(parser, job)))


if __name__ == "__main__":
    main()
