from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import UserCreationForm
from django.forms import model_to_dict, modelform_factory
from django.http import JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from .models import Order

OrderForm = modelform_factory(Order, fields=["amount", "email"])


def sign_up(request):
    form = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "signup.html", {"form": form}, status=400 if form.errors else 200)
    login(request, form.save())
    return redirect("/orders/")


@login_required
@require_POST
def create_order(request):
    form = OrderForm(request.POST, instance=Order(customer=request.user))
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    return JsonResponse({"id": form.save().pk}, status=201)


@login_required
def show_order(request, pk):
    order = get_object_or_404(Order, pk=pk, customer=request.user)
    return JsonResponse(model_to_dict(order, ["state", "amount", "attempts", "receipt", "evidence"]))
