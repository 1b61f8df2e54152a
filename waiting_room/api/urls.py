from django.urls import path

from waiting_room.api import views

urlpatterns = [path("waiting-room/<int:product>/", views.WaitingRoom.as_view())]
