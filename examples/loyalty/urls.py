from django.urls import path

from loyalty.views import my_points

app_name = "loyalty"

urlpatterns = [path("points/", my_points, name="points")]
