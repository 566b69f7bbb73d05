"""The serializer types that several resources share."""

import math
from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from ingest.formats.word_times import MAX_TIME


class StrictSerializer(serializers.Serializer):
    """Refuses a misspelled field. A read-only field is ignored, so that a response can be sent back."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (names := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({name[:100]: ["Unknown field."] for name in names[:10]})
        return super().to_internal_value(data)


class SecondsField(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_TIME, **options)

    def to_internal_value(self, data: Any) -> float:
        if math.isnan(seconds := super().to_internal_value(data)):
            self.fail("invalid")
        return seconds


class TextListField(serializers.ListField):
    child = serializers.CharField(allow_blank=True)
