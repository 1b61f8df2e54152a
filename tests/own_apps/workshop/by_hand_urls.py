from django.urls import include, path

urlpatterns = [path("club/", include("club.urls")), path("", include("shop.urls"))]
