import gc
import os

import scipy.linalg  # noqa: F401 (it brings a BLAS of its own, which must be loaded to be limited)
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from threadpoolctl import threadpool_limits

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jester.settings")

application = get_wsgi_application()
reverse("rate")  # imports every view now, and not during the first visitor's request
threadpool_limits(1)  # a request's matrices are too small to share between cores
gc.freeze()
