"""The analysis steps of Somali."""

from languages.somali.alphabet import ROOT_RULE
from languages.language import Language


class Somali(Language):
    name = "Somali"
    root_rule = ROOT_RULE


LANGUAGE_CLASS = Somali
