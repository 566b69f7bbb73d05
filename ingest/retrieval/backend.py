"""Opens the search backend that the settings select."""

from django.conf import settings

from search.backends import open_backend
from search.backends.base import Backend


def get_backend() -> Backend:
    return open_backend(
        settings.INDEX_DIRECTORY,
        settings.SEARCH_URL,
        settings.SEARCH_API_KEY,
        settings.SEARCH_CA_PATH,
        settings.SEARCH_INDEX_PREFIX,
    )
