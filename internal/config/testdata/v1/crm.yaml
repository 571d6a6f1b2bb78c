key: none
routes:
  - {create: POST /notes, effect: note}
