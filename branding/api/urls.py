from django.urls import path

from branding.api import views

urlpatterns = [
    path("pages/", views.PageList.as_view()),
    path("pages/<str:slug>/", views.PageDetail.as_view()),
    path("terms/", views.CurrentTerms.as_view()),
    path("terms/<int:number>/", views.TermsDetail.as_view()),
]
