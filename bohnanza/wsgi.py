"""Django's handler. Under a plain WSGI server all works but waiting: a long poll answers at once."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bohnanza.settings")
application = get_wsgi_application()
