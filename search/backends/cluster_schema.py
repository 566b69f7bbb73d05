"""Translates the schema and the clauses to Elasticsearch's mappings and query language."""

from typing import Any

from languages import list_languages
from languages.tokens import APOSTROPHES
from search.clauses import All, Best, Clause, Constant, Fuzzy, Phrase, Prefix, Range, Sum, Term, TermSet
from search.request import MAX_RESULT_WINDOW
from search.schema import FIELDS, NGRAM_LENGTH, FieldType, IndexName

ROOT_SOURCE_FIELD = "speech_written"

_UNSCORED_TEXT = {"type": "text", "index_options": "docs", "norms": False}
_MAPPINGS: dict[FieldType, dict[str, Any]] = {
    FieldType.SEQUENCE: {"type": "text", "analyzer": "whitespace"},
    FieldType.TERMS: {**_UNSCORED_TEXT, "analyzer": "whitespace"},
    FieldType.NGRAMS: {**_UNSCORED_TEXT, "analyzer": "sound_ngrams"},
    FieldType.VOCABULARY: {"type": "keyword"},
    FieldType.KEYWORD: {"type": "keyword", "doc_values": False},
    FieldType.FACET: {"type": "keyword"},
    FieldType.INTEGER: {"type": "long"},
    FieldType.BYTES: {"type": "binary"},
}


def build_index_definition(index_name: IndexName, version: str) -> dict[str, Any]:
    """Return the body of the create index request."""
    properties = {name: dict(_MAPPINGS[field_type]) for name, field_type in FIELDS[index_name].items()}
    properties["write_id"] = _MAPPINGS[FieldType.KEYWORD]
    if index_name == IndexName.RECORDINGS:
        # Raadi's own queries do not use these subfields. They serve queries sent straight to the cluster.
        subfields = {name: {"type": "text", "analyzer": name} for name in _build_root_patterns()}
        properties[ROOT_SOURCE_FIELD]["fields"] = subfields
    settings = {
        # Term frequencies are read from one shard.
        "number_of_shards": 1,
        "auto_expand_replicas": "0-1",
        "max_result_window": MAX_RESULT_WINDOW,
        "analysis": _build_analysis(),
    }
    mappings = {"dynamic": "strict", "_meta": {"version": version}, "properties": properties}
    return {"settings": settings, "mappings": mappings}


def _build_root_patterns() -> dict[str, str]:
    """Return the tokenizer pattern of each analyzer, such as somali_roots. Other letters form one root."""
    return {
        f"{language.name.lower()}_roots": f"(?i){rule.root_pattern}|[\\p{{L}}\\p{{N}}&&[^{rule.letters}]]+"
        for language in list_languages()
        if (rule := language.root_rule)
    }


def _build_analysis() -> dict[str, Any]:
    patterns = _build_root_patterns()
    ngram_tokenizer = {"type": "ngram", "min_gram": NGRAM_LENGTH, "max_gram": NGRAM_LENGTH}
    root_analyzers = {
        name: {"type": "custom", "char_filter": ["apostrophes"], "tokenizer": name, "filter": ["lowercase"]}
        for name in patterns
    }
    return {
        "char_filter": {
            "apostrophes": {"type": "pattern_replace", "pattern": f"[{APOSTROPHES}]", "replacement": "'"}
        },
        "tokenizer": {
            "sound_ngrams": ngram_tokenizer,
            **{
                name: {"type": "pattern", "pattern": pattern, "group": 0}
                for name, pattern in patterns.items()
            },
        },
        "analyzer": {"sound_ngrams": {"type": "custom", "tokenizer": "sound_ngrams"}, **root_analyzers},
    }


def compile_clause(clause: Clause) -> dict[str, Any]:
    def compile_all(clauses: tuple[Clause, ...]) -> list[dict[str, Any]]:
        return [compile_clause(child) for child in clauses]

    match clause:
        case Term(field, text, boost):
            return {"term": {field: {"value": text, "boost": boost}}}
        case TermSet(field, values):
            return {"terms": {field: list(values)}}
        case Phrase(field, terms, slop):
            return {"match_phrase": {field: {"query": " ".join(terms), "slop": slop}}}
        case Prefix(field, text):
            return {"prefix": {field: {"value": text}}}
        case Fuzzy(field, text, distance):
            options = {"fuzziness": distance, "transpositions": False}
            return {"fuzzy": {field: {"value": text, "rewrite": "constant_score", **options}}}
        case Range(field, minimum, maximum):
            return {"range": {field: {"gte": minimum, "lte": maximum}}}
        case Constant(child, score):
            return {"constant_score": {"filter": compile_clause(child), "boost": score}}
        case Best(children) if children:
            return {"dis_max": {"queries": compile_all(children)}}
        case Sum(children) if children:
            return {"bool": {"should": compile_all(children), "minimum_should_match": 1}}
        case Best() | Sum():
            return {"match_none": {}}
        case All(required, filters, optional, excluded):
            occurrences = {
                "must": compile_all(required),
                # Without a must or filter clause, the should clauses would stop being optional.
                "filter": compile_all(filters) if required or filters else [{"match_all": {}}],
                "should": compile_all(optional),
                "must_not": compile_all(excluded),
            }
            return {"bool": {name: queries for name, queries in occurrences.items() if queries}}
