"""The form for the site settings."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _

from ingest.administration.site_settings import load_site_settings, update_site_settings
from ingest.models import Role, SiteSettings
from portal.staff.permissions import StaffRequest, require_role

TRANSLATED_FIELDS: tuple[str, ...] = ("institution_name", "about_text")


class TextsForm(forms.ModelForm):
    class Meta:
        model = SiteSettings
        fields = TRANSLATED_FIELDS
        widgets = {"about_text": forms.Textarea({"rows": 6})}


class SiteSettingsForm(TextsForm):
    logo_file = forms.FileField(
        label=_("Logo"), required=False, help_text=_("A PNG, JPEG, WebP or GIF image.")
    )
    removes_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta(TextsForm.Meta):
        fields = (*TRANSLATED_FIELDS, "example_queries")
        widgets = TextsForm.Meta.widgets | {"example_queries": forms.Textarea({"rows": 4})}

    def get_logo(self) -> bytes | None:
        if upload := self.cleaned_data["logo_file"]:
            return upload.read()
        return b"" if self.cleaned_data["removes_logo"] else None


@require_role(Role.ADMINISTRATOR)
def edit_site_settings(request: StaffRequest) -> HttpResponse:
    site = load_site_settings()
    form = SiteSettingsForm(request.POST or None, request.FILES or None, instance=site)
    translation_forms = {
        code: TextsForm(request.POST or None, prefix=code, initial=site.translations.get(code))
        for code, _name in settings.LANGUAGES
    }
    if form.is_valid() and all(item.is_valid() for item in translation_forms.values()):
        values: dict[str, Any] = {name: form.cleaned_data[name] for name in form.Meta.fields}
        values["translations"] = {
            code: item.cleaned_data
            for code, item in translation_forms.items()
            if any(item.cleaned_data.values())
        }
        try:
            update_site_settings(request.user, logo=form.get_logo(), **values)
        except ValidationError as error:
            form.add_error(None, error.messages)
        else:
            messages.success(request, _("The settings are saved."))
            return redirect("staff:site_settings")
    return render(request, "staff/site_settings.html", {"form": form, "translation_forms": translation_forms})


urlpatterns = [path("", edit_site_settings, name="site_settings")]
