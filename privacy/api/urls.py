from django.urls import path

from privacy.api import views

urlpatterns = [
    path("account/export/", views.OwnExport.as_view()),
    path("account/erase/", views.OwnErasure.as_view()),
    path("staff/customers/export/", views.StaffExport.as_view()),
    path("staff/customers/erase/", views.StaffErasure.as_view()),
]
