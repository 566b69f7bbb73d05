"""The ASGI application."""

import os

import django

from portal.body_limit import BodyLimitMiddleware
from portal.request_handler import PooledHandler

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup(set_prefix=False)
application = BodyLimitMiddleware(PooledHandler())
