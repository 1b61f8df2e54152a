from django.urls import path

from privacy import views

urlpatterns = [path("accounts/data/", views.personal_data, name="personal_data")]
