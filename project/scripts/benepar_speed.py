"""Times benepar. It runs in benepar's environment, reads sentences as JSON and prints its figures as JSON.

The network is benepar_en3's, T5-small and two further layers. Its head is untrained, which costs the same time.
"""

import json
import statistics
import sys
import time

import benepar
import nltk
from benepar import nkutil, parse_chart
from benepar.decode_chart import ChartDecoder
from benepar.ptb_unescape import guess_space_after

ENCODER = {"use_pretrained": True, "pretrained_model": "google-t5/t5-small", "use_chars_lstm": False}
LAYERS = {"use_encoder": True, "num_layers": 2, "d_model": 1024, "num_heads": 8, "d_kv": 64, "d_ff": 2048}
HEADS = {"d_label_hidden": 256, "d_tag_hidden": 256, "predict_tags": True, "force_root_constituent": True}
TRAINING = dict.fromkeys(["morpho_emb_dropout", "attention_dropout", "relu_dropout", "residual_dropout"], 0.1)


def main() -> None:
    job = json.load(sys.stdin)
    trees = [nltk.Tree.fromstring(f"(TOP {tree})") for tree in job["trees"]]
    tags = sorted({"UNK", *(tag for tree in trees for _, tag in tree.pos())})
    settings = nkutil.HParams(**ENCODER, **LAYERS, **HEADS, **TRAINING, encoder_max_len=512, tag_loss_scale=5.0)
    parser = parse_chart.ChartParser(
        dict(zip(tags, range(len(tags)), strict=True)), ChartDecoder.build_vocab(trees), None, settings
    ).float()

    def seconds(sentences: list[list[str]]) -> float:
        inputs = [benepar.InputSentence(words, guess_space_after(words), escaped_words=words) for words in sentences]
        start = time.perf_counter()
        parser.parse(inputs, return_compressed=True, subbatch_max_tokens=500)  # as its spaCy component does
        return time.perf_counter() - start

    seconds(job["sentences"][:20])
    rate = len(job["sentences"]) / seconds(job["sentences"])
    single = statistics.median(seconds([job["single"]]) for _ in range(20))
    print(json.dumps({"rate": rate, "single": single}))


if __name__ == "__main__":
    main()
