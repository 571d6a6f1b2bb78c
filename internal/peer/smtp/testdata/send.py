"""Sends one mail with smtplib for each way to log in, and prints what came of it."""

import email.message
import smtplib
import ssl
import sys

port, password = sys.argv[1:]
message = email.message.EmailMessage()
message["From"], message["To"], message["Bcc"], message["Subject"] = "shop@shop.test", "ann@shop.test", "bo@shop.test", "Reçu"
message.set_content("payé", cte="base64")

for mechanism, at_once in ("PLAIN", True), ("LOGIN", True), ("LOGIN", False):
    server = smtplib.SMTP("127.0.0.1", int(port), "shop.test")
    server.starttls(context=ssl.create_default_context())
    server.ehlo()
    server.user, server.password = "shop", password
    server.auth(mechanism, getattr(server, "auth_" + mechanism.lower()), initial_response_ok=at_once)
    try:
        print(mechanism, list(server.send_message(message)))
    except smtplib.SMTPException as error:
        print(mechanism, type(error).__name__)

try:
    server.sendmail("shop@shop.test", "ann@shop.test", b"x" * (11 << 20))
except smtplib.SMTPSenderRefused as error:
    print("too large", error.smtp_code)
