"""Parses the query syntax. Anything malformed is searched as text."""

import re

from search.errors import QueryLengthError, TermCountError
from search.query import And, Leaf, Node, Not, Or, Scope, split_words

MAX_QUERY_LENGTH = 1000
MAX_TERM_COUNT = 64
MAX_SLOP = 100

_QUOTES = '"“”„«»'
_OPERAND = re.compile(
    rf"""(?P<minus>(?<!\S)-(?!-))?
    (?:(?P<scope>(?i:title|speaker|collection)):\s*(?=\S))?
    (?: [{_QUOTES}] (?P<phrase>[^{_QUOTES}]*) [{_QUOTES}] (?:~(?P<slop>[0-9]+)(?!\S))?
      | (?P<word>[{_QUOTES}]?[^\s{_QUOTES}]+) )""",
    re.VERBOSE,
)


def parse_query(text: str, *, require_all_terms: bool = True) -> Node:
    """Return the tree of `text`. A blank query matches everything and one with no word matches nothing."""
    check_query_limits(text)
    operands = [operand for match in _OPERAND.finditer(text) if (operand := _build_operand(match))]
    if not operands:
        return Or(()) if text.strip() else And(())
    groups = _group_alternatives(operands)
    if require_all_terms:
        return _join_nodes(And, groups)
    exclusions: list[Node] = [group for group in groups if isinstance(group, Not)]
    alternatives: list[Node] = [group for group in groups if not isinstance(group, Not)]
    return _join_nodes(And, [_join_nodes(Or, alternatives), *exclusions] if alternatives else exclusions)


def check_query_limits(text: str) -> None:
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryLengthError(len(text), MAX_QUERY_LENGTH)
    # Only an operator between two operands is discounted.
    syntax = r"(?<=\S)\s+(?:OR|AND)\s+(?=\S)|\b(?:title|speaker|collection):(?=\S)|(?<=[\"”»])~[0-9]+"
    term_count = len(split_words(re.sub(syntax, " ", text)))
    if term_count > MAX_TERM_COUNT:
        raise TermCountError(term_count, MAX_TERM_COUNT)


def _build_operand(match: re.Match[str]) -> Node | None:
    is_quoted = match["phrase"] is not None
    text = match["phrase"] if is_quoted else match["word"]
    word_count = len(split_words(text))
    if not word_count:
        return None
    scope = Scope(match["scope"].lower()) if match["scope"] and match["scope"].isascii() else None
    is_prefix = not is_quoted and text.endswith("*") and word_count == 1
    slop = min(int(match["slop"] or 0), MAX_SLOP)
    leaf = Leaf(text.rstrip("*") if is_prefix else text, scope, slop, is_prefix, is_quoted)
    return Not(leaf) if match["minus"] else leaf


def _group_alternatives(operands: list[Node]) -> list[Node]:
    """Apply OR, which binds tighter than the implicit AND. An operator needs an operand on each side."""
    groups: list[list[Node]] = []
    operator = None
    for index, operand in enumerate(operands):
        if operand in (Leaf("OR"), Leaf("AND")) and 0 < index < len(operands) - 1 and operator is None:
            operator = operand
            continue
        if operator == Leaf("OR"):
            groups[-1].append(operand)
        else:
            groups.append([operand])
        operator = None
    return [_join_nodes(Or, group) for group in groups]


def _join_nodes(node_class: type[And] | type[Or], nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else node_class(tuple(nodes))
