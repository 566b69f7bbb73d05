"""Translates the schema and the clauses to tantivy."""

from functools import cache

import tantivy
from tantivy import Occur, Query

from search.clauses import All, Best, Clause, Constant, Fuzzy, Phrase, Prefix, Range, Sum, Term, TermSet
from search.schema import FIELDS, NGRAM_LENGTH, FieldType, IndexName

# Up to this size a union of term queries is faster than a term set, which fills a bit set per segment.
MAX_UNION_SIZE = 8


@cache
def build_schema(index_name: IndexName) -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name, field_type in FIELDS[index_name].items():
        match field_type:
            case FieldType.SEQUENCE:
                builder.add_text_field(name, tokenizer_name="whitespace")
            case FieldType.TERMS:
                builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
            case FieldType.NGRAMS:
                builder.add_text_field(name, tokenizer_name="ngrams", index_option="basic")
            case FieldType.KEYWORD | FieldType.VOCABULARY | FieldType.FACET:
                is_facet = field_type is FieldType.FACET
                builder.add_text_field(name, fast=is_facet, tokenizer_name="raw", index_option="basic")
            case FieldType.INTEGER:
                builder.add_integer_field(name, indexed=name == "recording_id", fast=True)
            case FieldType.BYTES:
                builder.add_bytes_field(name, stored=True)
    return builder.build()


def register_tokenizers(index: tantivy.Index) -> None:
    tokenizer = tantivy.Tokenizer.ngram(NGRAM_LENGTH, NGRAM_LENGTH)
    index.register_tokenizer("ngrams", tantivy.TextAnalyzerBuilder(tokenizer).build())


def compile_clause(clause: Clause, schema: tantivy.Schema) -> Query:
    def compile_all(occur: Occur, clauses: tuple[Clause, ...]) -> list[tuple[Occur, Query]]:
        return [(occur, compile_clause(child, schema)) for child in clauses]

    match clause:
        case Term(field, text, boost):
            return Query.boost_query(Query.term_query(schema, field, text, "freq"), boost)
        case TermSet(field, values) if len(values) <= MAX_UNION_SIZE:
            terms = [Query.term_query(schema, field, value, "basic") for value in values]
            return Query.boolean_query([(Occur.Should, term) for term in terms])
        case TermSet(field, values):
            return Query.term_set_query(schema, field, list(values))
        case Phrase(field, terms, slop):
            return Query.phrase_query(schema, field, list(terms), slop)
        case Prefix(field, text):
            # It compiles several times faster than a regular expression.
            return Query.fuzzy_term_query(schema, field, text, 0, prefix=True)
        case Fuzzy(field, text, distance):
            return Query.fuzzy_term_query(schema, field, text, distance, transposition_cost_one=False)
        case Range(field, minimum, maximum):
            return Query.range_query(schema, field, tantivy.FieldType.Integer, minimum, maximum)
        case Constant(child, score):
            return Query.const_score_query(compile_clause(child, schema), score)
        case Best(children) if children:
            return Query.disjunction_max_query([compile_clause(child, schema) for child in children])
        case Best(children) | Sum(children):
            return Query.boolean_query(compile_all(Occur.Should, children))
        case All(required, filters, optional, excluded):
            musts = compile_all(Occur.Must, (*required, *(Constant(child, 0.0) for child in filters)))
            musts = musts or [(Occur.Must, Query.const_score_query(Query.all_query(), 0.0))]
            others = compile_all(Occur.Should, optional) + compile_all(Occur.MustNot, excluded)
            return Query.boolean_query(musts + others)
