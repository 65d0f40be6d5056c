import gc
import os

import scipy.linalg  # noqa: F401 (it brings a BLAS of its own, which must be loaded to be limited)
from django.core.wsgi import get_wsgi_application
from threadpoolctl import threadpool_limits

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jester.settings")

application = get_wsgi_application()
threadpool_limits(1)  # a request's matrices are too small to share between cores
gc.freeze()
