from django.urls import path

from accounts.delivery.unsubscribing import unsubscribe

urlpatterns = [path("link/unsubscribe/<token>", unsubscribe)]
