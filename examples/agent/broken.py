"""The key is the tool call's id. That looks unique to the action, but it is new each time that the model is asked."""
import json

from agent import handle_case

print(json.dumps({"state": handle_case(lambda call: call["id"])}))
