import uuid

from django.conf import settings
from django.db import models


class Order(models.Model):
    customer = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE)
    amount = models.PositiveIntegerField()
    # new, then pending once its customer has asked to pay, then confirmed, failed or unknown.
    state = models.CharField(max_length=16, default="new")
    key = models.UUIDField(default=uuid.uuid4)
    requested_at = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    receipt = models.CharField(max_length=255, blank=True)
    evidence = models.TextField(blank=True)
