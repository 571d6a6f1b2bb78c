"""The key is the case and the action. The model has no part in it, so a repeat, a restart and a second worker all share it."""
import json

from agent import CASE, handle_case

print(json.dumps({"state": handle_case(lambda call: f"{CASE}:{call['function']['name']}")}))
