// Command shop is the target of the command's tests. It places one order with a key made from the operation's id,
// or with a new key each time if KEY is "new".
//
//	shop order            for the operation in the environment
//	shop trust DURATION   the same, but only for so long after the first try
//	shop post PATH KEY BODY  any request instead; it exits with 0 on a 2xx, 3 on a 402, and otherwise 1
//	shop stripe METHOD PATH KEY BODY  a request to Stripe, whose answer it prints
//	shop mail [again]     mails a receipt instead; with again, once more after any error
//	shop today            prints the date, with the offset in DRILL_CLOCK_FILE
//	shop serve [PORT]     as an HTTP service
//	shop ask              as that service's client
//	shop mcp [deaf|frail] as an MCP server of an old revision, which refuses, ignores or dies of a call it does not know
package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

type operation struct {
	ID     string `json:"id"`
	Amount int    `json:"amount"`
	// salt is added to the key.
	salt string
}

func main() {
	option := append(os.Args, "")[2]
	switch os.Args[1] {
	case "order":
		fmt.Println(order(given()))
	case "trust":
		fmt.Println(trust(given(), option))
	case "post":
		os.Exit(post(os.Args[2], os.Args[3], os.Args[4]))
	case "stripe":
		stripe(os.Args[2], os.Args[3], os.Args[4], os.Args[5])
	case "today":
		fmt.Println(today())
	case "serve":
		serve(option)
	case "mail":
		fmt.Println(mail(given(), option == "again"))
	case "ask":
		ask()
	case "agent":
		fmt.Println(agent(option == "deaf"))
	case "mcp":
		mcp(option)
	}
}

func given() operation {
	op := operation{ID: os.Getenv("DRILL_OP")}
	fmt.Sscan(os.Getenv("DRILL_AMOUNT"), &op.Amount)
	return op
}

func today() string {
	text, _ := os.ReadFile(os.Getenv("DRILL_CLOCK_FILE")) // no file is no offset
	offset, _ := time.ParseDuration(strings.TrimSpace(string(text)) + "s")
	return time.Now().Add(offset).Format(time.DateOnly)
}

func trust(op operation, duration string) string {
	path := os.Getenv("DRILL_STATE_DIR") + "/" + op.ID
	if reply, err := os.ReadFile(path + ".confirmed"); err == nil {
		return string(reply)
	}
	_ = os.Symlink(time.Now().Format(time.RFC3339), path) // only the first try makes it
	text, _ := os.Readlink(path)
	first, _ := time.Parse(time.RFC3339, text)
	if life, _ := time.ParseDuration(duration); time.Since(first) > life {
		return `{"state": "unknown"}`
	}
	reply := order(op)
	if strings.Contains(reply, "confirmed") {
		_ = os.WriteFile(path+".confirmed", []byte(reply), 0o600)
	}
	return reply
}

func order(op operation) string {
	body, _ := json.Marshal(map[string]string{"reference": op.ID, "amount": fmt.Sprint(op.Amount), "note": os.Getenv("NOTE")})
	request, _ := http.NewRequest("POST", os.Getenv("DRILL_URL")+"/orders", strings.NewReader(string(body)))
	if url := os.Getenv("ORDER_URL"); url != "" {
		request, _ = http.NewRequest("POST", url, strings.NewReader(string(body)))
	}
	if request.Header.Set("Idempotency-Key", op.ID+op.salt); os.Getenv("KEY") == "new" {
		request.Header.Set("Idempotency-Key", rand.Text())
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+os.Getenv("TOKEN"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		log.Print(err)
		return `{"state": "unknown"}`
	}
	defer response.Body.Close()
	var made struct{ ID string }
	if json.NewDecoder(response.Body).Decode(&made) != nil || response.StatusCode/100 != 2 {
		return `{"state": "unknown"}`
	}
	return fmt.Sprintf(`{"state": "confirmed", "receipt": %q}`, made.ID)
}

func post(path, key, body string) (exit int) {
	request, _ := http.NewRequest("POST", os.Getenv("DRILL_URL")+path, strings.NewReader(body))
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	switch {
	case err != nil:
		log.Print(err)
	case response.StatusCode/100 == 2:
		return 0
	case response.StatusCode == http.StatusPaymentRequired:
		return 3
	}
	return 1
}

func stripe(method, path, key, body string) {
	request, _ := http.NewRequest(method, cmp.Or(os.Getenv("STRIPE_URL"), os.Getenv("DRILL_URL"))+path, strings.NewReader(body))
	request.Header.Set("Stripe-Version", "2026-05-27.dahlia")
	request.Header.Set("Authorization", "Bearer "+os.Getenv("DRILL_API_KEY"))
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		log.Fatal(err)
	}
	if io.Copy(os.Stdout, response.Body); response.StatusCode != http.StatusOK {
		os.Exit(1)
	}
}

func serve(port string) {
	if port == "" {
		port = os.Getenv("DRILL_PORT")
	}
	http.HandleFunc("GET /health", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		var op operation
		if err := json.NewDecoder(r.Body).Decode(&op); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		io.WriteString(w, order(op))
	})
	http.HandleFunc("POST /rpc", mcpOverHTTP)
	accounts()
	log.Print("shop is opening")
	log.Fatal(http.ListenAndServe("127.0.0.1:"+port, nil))
}

func ask() {
	body := fmt.Sprintf(`{"id": %q, "amount": %s}`, os.Getenv("DRILL_OP"), os.Getenv("DRILL_AMOUNT"))
	response, err := http.Post("http://127.0.0.1:"+os.Getenv("DRILL_PORT")+"/orders", "application/json", strings.NewReader(body))
	if err != nil {
		log.Fatal(err)
	}
	io.Copy(os.Stdout, response.Body)
}
