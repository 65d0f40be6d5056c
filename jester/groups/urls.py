from django.urls import path

from jester.groups.views import joining, screen, study

urlpatterns = [
    path("join/", joining.ask_for_code, name="ask_for_code"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("study/<slug:code>/", study.take_part, name="study"),
    path("study/<slug:code>/check/", study.check, name="study_check"),
    path("study/<slug:code>/leave/", study.leave, name="study_leave"),
    path("screen/<slug:code>/<slug:key>/", screen.screen, name="screen"),
]
