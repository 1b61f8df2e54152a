from django.urls import path

from core.api.challenges import Challenge

urlpatterns = [path("proof-of-work/<slug:action>/", Challenge.as_view(), name="challenge")]
