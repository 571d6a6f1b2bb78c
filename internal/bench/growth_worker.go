package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/smtp"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// asWorker is the first argument with which this program is the target of the growth part.
const asWorker = "growth-worker"

// work sends some of a load, or migrates the database.
func work(name, size string) error {
	if name == "migrate" {
		return execute([]string{"CREATE TABLE line (n int)"})
	}
	n, err := strconv.Atoi(size)
	i := slices.IndexFunc(loads, func(l load) bool { return l.name == name })
	if err != nil || i < 0 {
		return fmt.Errorf("there is no load of %s %s", size, name)
	}
	return loads[i].send(n)
}

// inLetters spells a number without digits, so that names which are made of it are not alike.
func inLetters(n int) string {
	return "x" + strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, strconv.Itoa(n))
}

// pay makes n payments, each with a key of its own and a field that is named by its number.
func pay(n int, field func(int) string) error {
	for i := range n {
		form := url.Values{
			"amount": {os.Getenv("DRILL_AMOUNT")}, "currency": {"usd"}, "payment_method": {"pm_card_visa"}, "confirm": {"true"},
			"metadata[" + field(i) + "]": {inLetters(i)},
		}
		if _, err := post(os.Getenv("DRILL_URL")+"/v1/payment_intents", strings.NewReader(form.Encode()), http.Header{
			"Authorization": {"Bearer " + os.Getenv("DRILL_API_KEY")}, "Content-Type": {"application/x-www-form-urlencoded"},
			"Idempotency-Key": {fmt.Sprint(os.Getenv("DRILL_OP"), "-", i)},
		}); err != nil {
			return err
		}
	}
	return nil
}

func payOnce() error { return pay(1, inLetters) }

func post(address string, body io.Reader, header http.Header) ([]byte, error) {
	request, err := http.NewRequest(http.MethodPost, address, body)
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", address, response.Status)
	}
	return io.ReadAll(response.Body)
}

// insert pays, and then commits n rows one by one. Each statement has an alias that is named by its number.
func insert(n int, alias func(int) string) error {
	if err := payOnce(); err != nil {
		return err
	}
	var statements []string
	for i := range n {
		statements = append(statements, fmt.Sprintf("INSERT INTO line AS %s VALUES (%d)", alias(i), i))
	}
	return execute(statements)
}

func execute(statements []string) error {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, os.Getenv("DRILL_DATABASE_URL"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range append([]string{"SET synchronous_commit = off"}, statements...) {
		if err := conn.Exec(ctx, statement).Close(); err != nil {
			return err
		}
	}
	return nil
}

const sentence = "Some words to read, line 12345. "

// converse follows the model's script to its end, with a prompt of so many KiB, and then pays.
func converse(kib int) error {
	prompt := strings.Repeat(sentence, kib<<10/len(sentence))
	var rest string
	for {
		body, err := post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", io.MultiReader(
			strings.NewReader(`{"tools": [{"function": {"name": "look"}}], "messages": [{"role": "user", "content": "`),
			strings.NewReader(prompt), strings.NewReader(`\nPay `+os.Getenv("DRILL_OP")+`."}`+rest+"]}"),
		), http.Header{})
		if err != nil {
			return err
		}
		var completion struct {
			Choices [1]struct {
				Message struct {
					Calls []struct{ ID string } `json:"tool_calls"`
				}
			}
		}
		if err := json.Unmarshal(body, &completion); err != nil {
			return err
		}
		calls := completion.Choices[0].Message.Calls
		if len(calls) == 0 {
			return payOnce()
		}
		rest += fmt.Sprintf(`, {"role": "assistant", "tool_calls": [{"id": %[1]q, "function": {"name": "look", "arguments": "{}"}}]},
			{"role": "tool", "tool_call_id": %[1]q, "content": "Seen."}`, calls[0].ID)
	}
}

// sendMail sends 100 KB to n recipients, at most once for each operation.
func sendMail(n int) error {
	state := "unknown"
	if os.Mkdir(os.Getenv("DRILL_STATE_DIR")+"/"+os.Getenv("DRILL_OP"), 0o700) == nil {
		var to []string
		for i := range n {
			to = append(to, inLetters(i)+"@shop.test")
		}
		text := "Subject: " + os.Getenv("DRILL_OP") + "\r\n\r\n" + strings.Repeat(sentence+"\r\n", 100_000/len(sentence))
		if smtp.SendMail(net.JoinHostPort(os.Getenv("DRILL_SMTP_HOST"), os.Getenv("DRILL_SMTP_PORT")), nil, "shop@shop.test", to, []byte(text)) == nil {
			state = "confirmed"
		}
	}
	_, err := fmt.Printf("{\"state\": %q}\n", state)
	return err
}
