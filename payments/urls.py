from django.urls import path

from payments import views

urlpatterns = [
    path("payments/<uuid:payment_id>/toss/", views.toss_window, name="toss-window"),
]
