from django.urls import path, re_path

from likes.api import views

urlpatterns = [
    path("likes/", views.LikeList.as_view()),
    re_path(r"^likes/(?P<target>product|brand)/(?P<id>[0-9]{1,18})/$", views.LikeDetail.as_view()),
]
