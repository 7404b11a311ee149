from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from triage.views.searching import accounts, feedback, home, results, threads

THREAD = "threads/<owner>/<name>/<int:number>"

urlpatterns = [
    path("", home.home, name="home"),
    path("search", results.search_for_paste, name="search"),
    path("votes", feedback.vote, name="vote"),
    path("saved", feedback.save_search, name="save_search"),
    path("saved/<slug:key>", feedback.saved_search, name="saved_search"),
    path(THREAD, threads.thread_page, name="thread"),
    path(f"{THREAD}/posts/<int:post>/ruling", threads.rule, name="rule_on_comment"),
    path(f"{THREAD}/delete", threads.delete, name="delete_thread"),
    path("sign-in", accounts.SignIn.as_view(), name="login"),
    path("sign-out", login_not_required(LogoutView.as_view()), name="logout"),
    path("password", accounts.ChangePassword.as_view(), name="password_change"),
]
