"""The tasks beside plain parsing, each through its shipped config."""

import pickle

import pytest
import spacy
from runs import fit, parsed
from samples import CONTINUOUS, CROSSING, JAPANESE, OPINIONS, TRACED, graphs_of, read, shape
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_nccp import NccpError, chunk, to_svg
from spacy_nccp.attributes.building import doc_from_trees, doc_from_words


def trained(config, tmp_path):
    fit(config, tmp_path)
    return spacy.load(tmp_path / "model-last")


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("cb_static", {"components.nccp.model.learn_rate_scale": 2.0}),
        ("chart", {}),
        ("nfc", {"components.nccp.model.patterns.min_count": 1, "components.nccp.model.patterns.size": 2}),
        ("multilingual", {}),
    ],
)
def test_overfits_and_survives_saving(name, more, configure, tmp_path):
    nlp, trees = trained(configure(name, steps=80, **more), tmp_path), read(CONTINUOUS)
    assert parsed(nlp, trees) == list(map(str, trees))
    doc = nlp.make_doc("Owls hunt at night. " + "The ferry and " * 100 + "\n \u200b.")
    doc.spans["nccp_required"] = [spacy.tokens.Span(doc, 1, 3, "PP")]
    assert nlp(doc)[1:3]._.labels[0] == "PP"
    assert sum(len(tree.words) for tree in doc._.parse) == sum(not token.is_space for token in doc)
    assert (doc._.parse[0].root.head_weights is None) == (name in ("chart", "nfc"))


@pytest.mark.parametrize("name", ["gb", "gm"])
def test_graphs_are_learned(name, configure, tmp_path, run):
    nlp, graphs = trained(configure(name, "\n".join(TRACED.values()), 160), tmp_path), graphs_of()
    docs = list(nlp.pipe(doc_from_words(nlp.vocab, graph.words) for graph in graphs))
    assert [shape(doc._.parse[0]) for doc in docs] == list(map(shape, graphs))
    assert nlp.meta["performance"]["shared_f"] == 1
    gate = Doc(nlp.vocab).from_bytes(docs[0].to_bytes())[:2]._.parse
    assert [parent.label for parent in gate.parents] == ["S", "VP"]
    parse = ("parse", "--model", tmp_path / "model-last")
    assert '"secondary"' in run(*parse, stdin="The gate was painted")[1]
    assert "--primary" in run(*parse, "--to", "brackets", stdin="The gate was painted")[2]
    assert run(*parse, "--to", "brackets", "--primary", stdin="The gate was painted")[1] == f"{graphs[0]}\n"


def test_each_treebank_has_its_own_labels(configure, tmp_path):
    (tmp_path / "nl.txt").write_text(CROSSING.replace("VP", "inf"))
    paths = dict.fromkeys(["paths.nl_train", "paths.nl_dev"], str(tmp_path / "nl.txt"))
    nlp = fit(configure("multilingual", **paths))
    docs = [nlp.make_doc("What did she say ?") for _ in range(2)]
    docs[1]._.nccp_scheme = "nl"
    assert [bool(doc._.parse.find("inf")) for doc in nlp.pipe(docs)] == [False, True]


def test_segmentation_makes_words_and_keeps_the_text(configure, tmp_path):
    hashed = {"@architectures": "spacy.MultiHashEmbed.v2", "width": 32, "attrs": ["ORTH"], "rows": [200]}
    config = configure("segmentation", JAPANESE, 80)
    config["components"]["nccp"]["model"]["tok2vec"] = hashed | {"include_static_vectors": False}
    nlp = trained(config, tmp_path)
    assert nlp.meta["performance"]["const_f"] == nlp.meta["performance"]["token_f"] == 1
    doc = nlp("子猫が眠る。手紙を書いた。")
    assert [[token.text for token in sentence] for sentence in doc.sents] == [
        ["子猫", "が", "眠る", "。"],
        ["手紙", "を", "書い", "た", "。"],
    ]
    assert str(doc._.parse[0]) == "(IP (PP (NP (N 子猫)) (P が)) (VB 眠る) (PU 。))" and doc[0].tag_ == "N"
    for text in (" 子 猫が\u3000 眠る。\n\n\t手紙 a1 ", "", " "):
        assert pickle.loads(pickle.dumps(nlp.tokenizer))(text).text == nlp(text).text == text
    assert nlp("子 猫が眠る。")._.parse[0].words[0] == "子"
    assert nlp(Doc(nlp.vocab, ["子猫が", "眠る"]))._.parse[0].words == ("子猫が", "眠る")
    doc = nlp.make_doc("子猫が眠る。")
    doc.spans["nccp_required"] = [doc[1:3]]
    assert "猫が" in [phrase.text for phrase in nlp(doc)._.parse.find()]
    doc = nlp.make_doc("子猫が眠る。")
    doc.spans["notes"] = [spacy.tokens.Span(doc, 3, 5, "verb")]
    assert [(span.text, span.label_) for span in nlp(doc).spans["notes"]] == [("眠る", "verb")]


def test_sentiment_alone_and_beside_syntax(configure, tmp_path):
    (tmp_path / "syntax.txt").write_text(CONTINUOUS)
    nlp = trained(configure("sentiment", OPINIONS, **{"paths.syntax": str(tmp_path / "syntax.txt")}), tmp_path)
    assert [nlp.meta["performance"][f"{a}_{b}"] for a in ("sentiment", "polarity") for b in ("all", "root")] == [1] * 4
    (doc,) = DocBin(store_user_data=True, docs=[nlp("We sang.")]).get_docs(nlp.vocab)
    assert [phrase.sentiment for phrase in doc._.parse[0].root.walk()] == [4, 2, 4, 3, 2]
    assert "very positive" in to_svg(doc._.parse[0])
    doc = nlp.make_doc("Owls hunt at night.")
    doc._.nccp_scheme = "syntax"
    assert nlp(doc)._.parse.find("PP")[0].sentiment in range(5)


def test_chunks_are_the_base_phrases_of_the_first_ply():
    nlp = spacy.blank("en")
    nlp.add_pipe("nccp", config={"chunks": True})
    (gold,) = read(CONTINUOUS.splitlines()[1])
    assert parsed(nlp, [gold]) == [str(chunk(gold))]
    assert [phrase.text for phrase in chunk(gold).find("NP", "VP")] == ["The old ferry", "the harbour"]
    assert nlp("Snow")._.parse[0].root.label == "ROOT"


@pytest.mark.filterwarnings("error:The model does not know")
def test_chunks_are_scored_without_a_warning_about_their_root():
    nlp = spacy.blank("en")
    nlp.add_pipe("nccp", config={"chunks": True})
    reference = doc_from_trees(nlp.vocab, [chunk(tree) for tree in read(CONTINUOUS.splitlines()[1])])
    assert nlp.evaluate([Example(nlp.make_doc(reference.text), reference)])["const_f"] == 1


@pytest.fixture
def tiny_gpt(tmp_path):
    import tokenizers
    import transformers

    backend = tokenizers.ByteLevelBPETokenizer()
    backend.train_from_iterator([CONTINUOUS], vocab_size=300, min_frequency=1, special_tokens=["<|endoftext|>"])
    backend.save(str(tmp_path / "tokenizer.json"))
    transformers.PreTrainedTokenizerFast(tokenizer_file=str(tmp_path / "tokenizer.json")).save_pretrained(
        tmp_path / "gpt"
    )
    transformers.set_seed(0)
    sizes = {"n_embd": 32, "n_layer": 1, "n_head": 2, "n_positions": 48, "bos_token_id": 0, "eos_token_id": 0}
    transformers.GPT2Model(transformers.GPT2Config(vocab_size=300, **sizes)).save_pretrained(tmp_path / "gpt")
    return str(tmp_path / "gpt")


def test_the_chart_refuses_a_long_sentence_before_encoding_it(configure, monkeypatch):
    chart = fit(configure("chart", steps=1))
    monkeypatch.delattr("spacy_nccp.encoders.bert.Bert.embed")
    with pytest.raises(NccpError, match="up to 2048 words, not 3000"):
        chart("word " * 3000)


def test_incremental_codes(configure, tiny_gpt, tmp_path, nlp):
    sizes = {"tok2vec.name": tiny_gpt, "n_codes": 32, "phase_steps": 20, "word_depth": 1}
    coded = trained(configure("incremental", **{f"components.nccp.model.{k}": v for k, v in sizes.items()}), tmp_path)
    parser, trees = coded.get_pipe("nccp"), read(CONTINUOUS)
    assert parsed(coded, trees) == list(map(str, trees))
    words = [word for tree in trees for word in tree.words]  # more than the encoder has positions for
    prefixes = coded.pipe(doc_from_words(coded.vocab, words[:end]) for end in range(1, len(words) + 1))
    stream = parser.stream()
    for word, doc in zip(words, prefixes, strict=True):
        assert stream.feed(word) == doc[-1]._.syntax_code
        assert [token._.syntax_code for token in doc] == stream.codes
    assert len(set(stream.codes)) > 5 and str(stream.tree()) == str(doc._.parse)
    codes = stream.codes[: len(trees[0].words)]
    assert str(parser.tree_from_codes(codes, trees[0].words)) == str(trees[0])
    assert parser.tree_from_codes(codes).tags == trees[0].tags
    with pytest.raises(NccpError, match="from 0 to 31"):
        parser.tree_from_codes([32])
    assert nlp("Owls hunt.")[0]._.syntax_code is None
    assert not hasattr(nlp.get_pipe("nccp"), "stream")
