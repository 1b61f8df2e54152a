from django.urls import re_path

from branding import views

urlpatterns = [
    re_path(r"^colours/(?P<digits>[0-9a-f]{6})\.css$", views.colours, name="brand-colours"),
]
