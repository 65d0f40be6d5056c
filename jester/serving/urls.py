from django.urls import path

from jester.serving.api import api
from jester.serving.views import accounts, data, jokes, pages, rate, you

urlpatterns = [
    path("rate/", rate.rate, name="rate"),
    path("api/v1/", api.urls),
    path("api/v1/docs", pages.api_docs, name="api_docs"),
    path("", pages.home, name="home"),
    path("about/", pages.about, name="about"),
    path("jokes/", jokes.browse, name="jokes"),
    path("jokes/<int:joke_id>/", jokes.detail, name="joke"),
    path("jokes/<int:joke_id>/report/", jokes.report, name="report"),
    path("suggest/", jokes.suggest, name="suggest"),
    path("taste/", you.taste, name="taste"),
    path("history/", you.history, name="history"),
    path("compare/", you.friend_link, name="friend_link"),
    path("compare/<slug:slug>/", you.compare, name="compare"),
    path("data/", data.your_data, name="data"),
    path("data/download/", data.download, name="download"),
    path("data/delete/", data.erase, name="erase"),
    path("accounts/signup/", accounts.sign_up, name="sign_up"),
    path("accounts/login/", accounts.LogIn.as_view(), name="login"),
    path("accounts/logout/", accounts.LogOut.as_view(), name="logout"),
    path("accounts/merge/", accounts.merge, name="merge"),
    path("accounts/email/", accounts.change_email, name="email_change"),
    path("accounts/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("accounts/reset/", accounts.ResetPassword.as_view(), name="password_reset"),
    path("accounts/reset/<uidb64>/<token>/", accounts.ConfirmReset.as_view(), name="reset_link"),
]
