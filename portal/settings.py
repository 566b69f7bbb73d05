"""Django settings, derived from RAADI_* environment variables. Importing them writes no file."""

import os
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from portal.environment import (
    SECRET_KEY_NAME,
    configure_languages,
    format_host,
    get_home_directory,
    get_public_url,
)

PACKAGE_ROOT = Path(__file__).resolve().parent.parent

RAADI_HOME = get_home_directory()
MEDIA_ROOT = RAADI_HOME / "media"
INDEX_DIRECTORY = RAADI_HOME / "index"
LOCK_DIRECTORY = RAADI_HOME / "locks"
PUBLIC_URL = get_public_url()
ADMIN_EMAIL = os.environ.get("RAADI_ADMIN_EMAIL", "").strip()
_watch_directory = os.environ.get("RAADI_WATCH_DIRECTORY", "").strip()
WATCH_DIRECTORY = Path(_watch_directory).expanduser().resolve() if _watch_directory else None
WATCH_LANGUAGE = os.environ.get("RAADI_WATCH_LANGUAGE", "").strip()

# An empty URL selects the embedded index.
SEARCH_URL = os.environ.get("RAADI_SEARCH_URL", "").strip()
SEARCH_API_KEY = os.environ.get("RAADI_SEARCH_API_KEY", "")
SEARCH_CA_PATH = os.environ.get("RAADI_SEARCH_CA_FILE", "")
SEARCH_INDEX_PREFIX = os.environ.get("RAADI_SEARCH_INDEX_PREFIX") or "raadi"
EXAMPLE_QUERIES = [
    query.strip() for query in os.environ.get("RAADI_EXAMPLE_QUERIES", "").split(",") if query.strip()
]
configure_languages()

# portal.bootstrap writes the file. Tools that only import the settings get a temporary key.
_secret_key_path = RAADI_HOME / SECRET_KEY_NAME
SECRET_KEY = _secret_key_path.read_text("ascii") if _secret_key_path.is_file() else secrets.token_urlsafe(50)
DEBUG = False

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = []
if PUBLIC_URL:
    ALLOWED_HOSTS.append(format_host(urlsplit(PUBLIC_URL).hostname or ""))
    CSRF_TRUSTED_ORIGINS.append(PUBLIC_URL)
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
# The addresses whose X-Forwarded-For header is believed. Raadi serves no TLS, so https implies a proxy.
TRUSTED_PROXIES = os.environ.get("RAADI_TRUSTED_PROXIES") or ("127.0.0.1,::1" if CSRF_COOKIE_SECURE else "")

INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions", "ingest"]
AUTH_USER_MODEL = "ingest.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "staff:login"
LOGIN_REDIRECT_URL = "staff:home"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "portal.middleware.ResponsePolicyMiddleware",
    "portal.middleware.TextCompressionMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "portal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE_ROOT / "templates"],
        "OPTIONS": {
            "libraries": {"staff": "portal.staff.template_library"},
            "builtins": ["portal.pages.template_library"],
            "context_processors": [
                "django.template.context_processors.request",
                "portal.pages.site.build_site_context",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATIC_DIRECTORY = PACKAGE_ROOT / "static"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": RAADI_HOME / "archive.sqlite3",
        "OPTIONS": {
            # A deferred transaction that later writes fails at once when another process holds the lock.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LANGUAGE_CODE = "en"
# Each language is named in its own words.
LANGUAGES = [("en", "English"), ("fr", "Français"), ("so", "Soomaali"), ("ar", "العربية")]
# The second directory translates Django's own messages where Django's catalogs do not.
LOCALE_PATHS = [PACKAGE_ROOT / "portal" / "locale", PACKAGE_ROOT / "portal" / "locale" / "django"]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "portal.api.openapi.OperationSchema",
    "UNAUTHENTICATED_USER": None,
}
# Choices stay inline, where fields of one name but different values cannot collide.
SPECTACULAR_SETTINGS = {"POSTPROCESSING_HOOKS": [], "COMPONENT_SPLIT_PATCH": False}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"expected": {"()": "portal.log_filters.ExpectedErrorFilter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["expected"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # The search clients log each failed request, which Raadi reports itself.
    "loggers": {
        "opensearch": {"level": "ERROR"},
        "elastic_transport": {"level": "ERROR"},
        "django": {"handlers": [], "level": "ERROR"},
    },
}
