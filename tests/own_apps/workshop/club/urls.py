from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path


def hello(request):
    return render(request, "club/hello.html")


def ping(request):
    return HttpResponse("pong")


urlpatterns = [path("hello/", hello), path("api/v1/club/", ping), path("cart/", ping)]
