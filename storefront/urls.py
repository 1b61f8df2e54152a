from django.urls import path, re_path

from storefront.views import (
    addresses,
    browsing,
    buying,
    checkout,
    coupons,
    early_access,
    entries,
    likes,
    order_address,
    orders,
    product,
    queue_polls,
    queueing,
    raffles,
    reminders,
    returns,
    waitlists,
)

app_name = "storefront"

urlpatterns = [
    path("", browsing.product_list, name="home"),
    path("products/<path:handle>/", product.product_detail, name="product"),
    re_path(
        r"^live/products/(?P<product_id>[0-9]{1,18})/$", product.live_product, name="live-product"
    ),
    path("live/clock/", browsing.clock, name="clock"),
    path("likes/", likes.like_list, name="likes"),
    re_path(
        r"^likes/(?P<target>product|brand)/(?P<target_id>[0-9]{1,18})/$",
        likes.set_like,
        name="like",
    ),
    path("coupons/", coupons.coupon_list, name="coupons"),
    path("coupons/claim/", coupons.claim, name="claim"),
    path("queue/<int:product_id>/", queueing.queue, name="queue"),
    path("queue/<int:product_id>/join/", queueing.join, name="join"),
    path("queue/position/<str:ticket>/", queue_polls.position, name="position"),
    path("entries/", entries.entry_list, name="entries"),
    path("raffles/<int:raffle_id>/", raffles.raffle_detail, name="raffle"),
    path("raffles/<int:raffle_id>/withdraw/", raffles.withdraw, name="withdraw-entry"),
    path("waitlist/<int:product_id>/", waitlists.waitlist, name="waitlist"),
    path("waitlist/leave/<int:variant_id>/", waitlists.leave, name="leave-waitlist"),
    path("reminders/<int:product_id>/", reminders.reminder, name="reminder"),
    path("early-access/<int:product_id>/", early_access.early_access, name="early-access"),
    path("cart/", buying.cart_detail, name="cart"),
    path("cart/line/", buying.set_line, name="set-line"),
    path("cart/update/", buying.update_cart, name="update-cart"),
    path("checkout/", checkout.checkout, name="checkout"),
    path("address/", addresses.saved_address, name="address"),
    path("orders/", orders.order_list, name="orders"),
    path("orders/<int:order_id>/", orders.order_detail, name="order"),
    path("orders/<int:order_id>/progress/", orders.order_progress, name="progress"),
    path("orders/<int:order_id>/address/", order_address.order_address, name="order-address"),
    path("orders/<int:order_id>/pay/", orders.pay, name="pay"),
    path("orders/<int:order_id>/cancel/", orders.cancel, name="cancel"),
    path("orders/<int:order_id>/return/", returns.request_return, name="return"),
    path("orders/<int:order_id>/again/", orders.order_again, name="order-again"),
]
