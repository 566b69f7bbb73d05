"""The methods and limits of segmentation. Importing them loads no model and no NumPy."""

METHODS = ("crf", "cfg", "pcfg-bf", "pcfg-ml")
DEFAULT_METHOD = "crf"
MAX_WORD_COUNT = 100_000
MAX_HTTP_WORD_COUNT = 10_000
# Entries in each memo of per-word results. It bounds the memory that a server keeps between requests.
CACHE_SIZE = 1 << 15
