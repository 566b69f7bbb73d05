"""The ASGI application."""

import os

from django.core.asgi import get_asgi_application

from portal.body_limit import BodyLimitMiddleware

os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
application = BodyLimitMiddleware(get_asgi_application())
