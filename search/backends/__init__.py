"""The search engines, behind one interface."""

from functools import lru_cache
from pathlib import Path

from search.backends.base import Backend


@lru_cache(4)
def open_backend(
    directory: Path, url: str = "", api_key: str = "", ca_path: str = "", index_prefix: str = "raadi"
) -> Backend:
    """Return the cluster at `url`, or else the embedded index in `directory`. Neither is contacted yet."""
    if url:
        from search.backends.cluster import ClusterBackend
        from search.backends.cluster_client import ClusterClient

        return ClusterBackend(ClusterClient(url, api_key, ca_path), index_prefix)
    from search.backends.embedded import EmbeddedBackend

    return EmbeddedBackend(directory)
