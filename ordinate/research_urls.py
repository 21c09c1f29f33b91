from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from ordinate.views import account, new_study, sign_in, study_list

urlpatterns = [
    path("", study_list.study_list, name="study-list"),
    path("new/", new_study.new_study, name="study-new"),
    path("enter/<str:token>/", sign_in.enter, name="enter"),
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    # Open, so that signing out after the session has ended does not ask one to sign in.
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("account/", account.account, name="account"),
]
