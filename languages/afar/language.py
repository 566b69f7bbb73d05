"""The analysis steps of Afar."""

from languages.afar.alphabet import ROOT_RULE
from languages.language import Language


class Afar(Language):
    name = "Afar"
    root_rule = ROOT_RULE


LANGUAGE_CLASS = Afar
