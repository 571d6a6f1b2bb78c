"""Retry under the stored key only while Stripe is sure to remember it. After that, a person decides."""

import time

from service import serve

KEY_LIFE = 23 * 60 * 60

serve(lambda order: order["state"] == "unknown" and time.time() - order["created"] < KEY_LIFE)
