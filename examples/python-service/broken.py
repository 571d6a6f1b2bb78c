"""Retry under the stored key at any age. Stripe forgets it after a day, and then charges again."""

from service import serve

serve(lambda order: order["state"] == "unknown")
