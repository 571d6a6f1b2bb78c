version: 1
destination: courier
target:
  deliver: curl -fsS -m 3 -d "<ship reference='$DRILL_OP'><to>$DRILL_TEXT</to></ship>" "$DRILL_URL/soap"
  clock: none
