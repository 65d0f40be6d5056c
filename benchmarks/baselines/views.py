"""Two plain Django views, on the site's own table, middleware and durability."""

import json

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt

from jester.ratings.models import Rater, Rating, microseconds

UPSERT = """
    INSERT INTO ratings_rating (rater_id, joke_id, value, rated_at) VALUES (%s, %s, %s, %s)
    ON CONFLICT (rater_id, joke_id) DO UPDATE SET value = excluded.value
"""


@csrf_exempt
def new_rater(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"id": Rater.objects.create().pk})


@csrf_exempt
def floor(request: HttpRequest) -> HttpResponse:
    body = json.loads(request.body)
    with connection.cursor() as cursor:
        cursor.execute(UPSERT, [body["rater"], body["joke"], body["value"], microseconds()])
    return JsonResponse({})


@csrf_exempt
def plain_orm(request: HttpRequest) -> HttpResponse:
    body = json.loads(request.body)
    fields = {"value": body["value"], "rated_at": microseconds()}
    Rating.objects.update_or_create(rater_id=body["rater"], joke_id=body["joke"], defaults=fields)
    ratings = Rating.objects.filter(rater=body["rater"]).values_list("joke", "value")
    return JsonResponse({"rated": len(ratings)})


urlpatterns = [
    path("baseline/raters", new_rater),
    path("baseline/floor", floor),
    path("baseline/orm", plain_orm),
    path("", include("jester.urls")),
]
