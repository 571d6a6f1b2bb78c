from django.urls import path

from . import checkout, views

urlpatterns = [
    path("signup/", views.sign_up),
    path("orders/", views.create_order),
    path("orders/<int:pk>/", views.show_order),
    path("orders/<int:pk>/pay/", checkout.pay_order),
    path("webhook/", checkout.webhook),
]
