from django.urls import path

from api.coupons import views

urlpatterns = [
    path("coupons/<str:code>/claim/", views.CouponClaim.as_view()),
    path("staff/coupons/", views.StaffCouponList.as_view()),
    path("staff/coupons/<str:code>/", views.StaffCouponDetail.as_view()),
]
