import gc
import os

import scipy.linalg  # noqa: F401 (it brings a BLAS of its own, which must be loaded to be limited)
from django.core.cache import close_caches
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, reset_queries
from threadpoolctl import threadpool_limits

from jester.core.database import drop_dead_connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jester.settings")

application = get_wsgi_application()

# Django's own care of connections, caches and query logs takes a tenth of a rating's time.
for signal in (request_started, request_finished):
    for receiver in (close_old_connections, close_caches, reset_queries):
        signal.disconnect(receiver)
request_started.connect(drop_dead_connection)
threadpool_limits(1)  # a request's matrices are too small to share between cores
gc.freeze()
