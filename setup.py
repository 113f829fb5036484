from pathlib import Path

from setuptools import find_packages, setup

EXTRAS = {
    "codes": ["vector-quantize-pytorch>=1.34.5,<2"],
    "plots": ["matplotlib>=3.11,<4"],
    "tune": ["optuna>=5.1,<6"],
    "nltk": ["nltk>=3.10,<4"],
    "ray": ["ray[data]>=2.61,<3"],
}
# en_core_web_trf needs these old releases, which need TorchScript. In "all", they would hold torch back.
TRF = ["spacy-curated-transformers>=0.3,<1", "torch<2.16"]
TEST = ["pytest>=9.2", "pytest-xdist>=3.8", "hypothesis>=6.179", "treetools>=1,<2", "pandas>=3.1"]
LINT = ["ruff>=0.17", "mypy>=2.5", "import-linter>=2.18"]

setup(
    name="spacy-nccp",
    version="0.2.0",
    description="A fast constituency parser for spaCy, with discontinuous phrases and head weights",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.14",  # ONNX Runtime and Ray have no build for 3.15 yet
    packages=find_packages(include=["spacy_nccp*"]),
    package_data={"spacy_nccp": ["py.typed", "models/en/*", "configs/*.jinja"]},
    install_requires=[
        "spacy>=3.8.21,<4",
        "spacy-transformers>=2,<3",
        "thinc>=10",
        "torch>=2.15,<3",
        "srsly>=2.5.6,<4",
        "transformers>=5.27,<6",
        "tokenizers>=0.23,<2",
        "safetensors>=0.8,<2",
        "onnx>=1.24,<2",
        "onnxruntime>=1.32,<2",
        "numpy>=2.6,<3",
        "lxml>=6.2,<8",
        "markdown-it-py>=4.4,<5",
        "mdit-py-plugins>=0.8,<1",
        "python-docx>=1.2,<2",
        "lark>=1.3,<2",
        "regex>=2027.1.3",
        "typer>=0.37,<2",
        "rich>=15",
        "jinja2>=3.1",
        "build>=1.6",  # `spacy package` needs it for the workflow's wheel
    ],
    extras_require={
        **EXTRAS,
        "all": [requirement for extra in EXTRAS.values() for requirement in extra],
        "trf": TRF,
        "test": TEST,
        "lint": LINT,
    },
    entry_points={
        "console_scripts": ["nccp = spacy_nccp.cli:main"],
        "spacy_factories": ["nccp = spacy_nccp.pipeline.factory:make_parser"],
        "spacy_architectures": [
            "nccp.Parser.v1 = spacy_nccp.layers.architectures:build_parser",
            "nccp.Chart.v1 = spacy_nccp.layers.architectures:build_chart",
            "nccp.Packaged.v1 = spacy_nccp.layers.architectures:build_packaged",
            "nccp.Encoder.v1 = spacy_nccp.layers.architectures:build_encoder",
            "nccp.Frozen.v1 = spacy_nccp.layers.architectures:build_frozen",
            "nccp.CausalEncoder.v1 = spacy_nccp.layers.architectures:build_causal_encoder",
        ],
        "spacy_misc": [
            "nccp.Patterns.v1 = spacy_nccp.decoders.patterns:Patterns",
            "nccp.Teacher.v1 = spacy_nccp.training.distillation.teacher:load_teacher",
        ],
        "spacy_readers": [
            "nccp.Corpus.v1 = spacy_nccp.training.corpus:create_corpus",
            "nccp.Schemes.v1 = spacy_nccp.training.corpus:create_schemes",
            "nccp.Annotated.v1 = spacy_nccp.training.corpus:create_annotated",
            "nccp.Docs.v1 = spacy_nccp.training.docs:create_doc_corpus",
            "nccp.Lessons.v1 = spacy_nccp.training.distillation.reader:create_lessons",
        ],
        "spacy_tokenizers": ["nccp.CharacterTokenizer.v1 = spacy_nccp.pipeline.segmentation:create_tokenizer"],
        "spacy_batchers": ["nccp.batch_by_length.v1 = spacy_nccp.training.batching:configure_batcher"],
        "spacy_callbacks": ["nccp.reuse_memory.v1 = spacy_nccp.training.memory:create_memory_callback"],
        "spacy_scorers": ["nccp.scorer.v1 = spacy_nccp.pipeline.scorer:make_scorer"],
        "spacy_span_getters": ["nccp.sentence_spans.v1 = spacy_nccp.pipeline.spans:configure_sentence_spans"],
    },
)
