import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from languages import list_languages
from search.backends import cluster_schema, embedded_schema
from search.errors import QueryError
from search.parser import parse_query, split_words
from search.patterns import analyze_query
from search.planning import build_ranking_clause
from search.query import And, Leaf, Not, Or, Scope, iterate_leaves
from search.schema import IndexName

FRAGMENTS = [
    *'"“«-*~:()\\ \t\0',
    " ",
    " ",
    "OR",
    "AND",
    "title:",
    "~2",
    "roob",
    "l'",
    "1977",
    "كتاب",
    "é",
    "%",
    "İ",
]
QUERIES = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b OR c", And((Leaf("a"), Or((Leaf("b"), Leaf("c")))))),
        ("a or b", And((Leaf("a"), Leaf("or"), Leaf("b")))),
        ('"OR"', Leaf("OR", is_quoted=True)),
        ("OR a", And((Leaf("OR"), Leaf("a")))),
        ('-Title:"a b"~3', Not(Leaf("a b", Scope.TITLE, slop=3, is_quoted=True))),
        ("« a b »", Leaf(" a b ", is_quoted=True)),
        ('"a b"~999', Leaf("a b", slop=100, is_quoted=True)),
        ("speaker: cali*", Leaf("cali", Scope.SPEAKER, is_prefix=True)),
        ("af-soomaali", Leaf("af-soomaali")),
        ("a - b", And((Leaf("a"), Leaf("b")))),
        ("title:", Leaf("title:")),
        (" ", And(())),
        ("***", Or(())),
    ],
)
def test_query_tree(text, expected):
    assert parse_query(text) == expected


def test_operators_do_not_count_as_terms():
    assert len(parse_query(" OR ".join(["title:a"] * 64)).children) == 64
    with pytest.raises(QueryError):
        parse_query(" ".join(["OR"] * 200))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(QUERIES, st.booleans())
def test_any_text_compiles_for_both_backends(text, require_all_terms):
    tree = parse_query(text, require_all_terms=require_all_terms)
    assert all(leaf.text in text for leaf in iterate_leaves(tree, include_excluded=True))
    clause = build_ranking_clause(analyze_query(tree, list_languages(), {}))
    assert "bool" in cluster_schema.compile_clause(clause)
    embedded_schema.compile_clause(clause, embedded_schema.build_schema(IndexName.RECORDINGS))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('ab "-*():', max_size=20))
def test_no_word_is_lost(text):
    leaves = iterate_leaves(parse_query(text), include_excluded=True)
    assert [word for leaf in leaves for word in split_words(leaf.text)] == split_words(text)
