from django.urls import URLPattern, path
from django.views.generic import RedirectView

urlpatterns: list[URLPattern] = [path("", RedirectView.as_view(url="/docs"), name="home")]
