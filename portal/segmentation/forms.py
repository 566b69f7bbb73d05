"""The segmentation page's form."""

from django import forms
from django.utils.translation import gettext_lazy as _

from languages.arabic.segmentation.options import DEFAULT_METHOD
from portal.segmentation.downloads import DOWNLOAD_FORMATS

METHOD_LABELS = {
    "crf": _("Conditional random field"),
    "cfg": _("Context-free grammar"),
    "pcfg-bf": _("Probabilistic grammar, forward-backward"),
    "pcfg-ml": _("Probabilistic grammar, maximum likelihood"),
}


class SegmentationForm(forms.Form):
    text = forms.CharField(
        label=_("Dialogue"),
        help_text=_("One turn per line. A line may begin with a speaker’s name and a colon."),
        widget=forms.Textarea({"dir": "rtl", "lang": "ar", "rows": 7, "spellcheck": "false"}),
    )
    method = forms.ChoiceField(label=_("Method"), choices=METHOD_LABELS, required=False)
    download = forms.ChoiceField(choices=[(name, name) for name in DOWNLOAD_FORMATS], required=False)

    def clean_method(self) -> str:
        return self.cleaned_data["method"] or DEFAULT_METHOD
