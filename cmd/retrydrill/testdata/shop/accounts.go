package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// accounts adds the routes of a shop in which a user logs in, fills a cart that the server numbers, and pays it.
func accounts() {
	http.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		token := "csrf-" + rand.Text()
		http.SetCookie(w, &http.Cookie{Name: "csrftoken", Value: token, Secure: true, Domain: "shop.test"})
		fmt.Fprintf(w, `<input name="csrf" value="%s">`, token)
	})
	http.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if cookie(r, "csrftoken") != r.PostFormValue("csrf") || r.PostFormValue("password") != "a&b=c d" {
			http.Error(w, "wrong token or password", http.StatusForbidden)
			return
		}
		if os.Getenv("WELCOME") != "" {
			post("/orders", rand.Text(), `{"gift": true}`)
		}
		session := "session-" + rand.Text()
		log.Print("logged in as ", session)
		http.SetCookie(w, &http.Cookie{Name: "session", Value: session})
		http.SetCookie(w, &http.Cookie{Name: "since", Value: time.Now().Format(time.RFC3339)})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	http.HandleFunc("POST /carts", func(w http.ResponseWriter, r *http.Request) {
		op := operation{ID: rand.Text()}
		if err := json.NewDecoder(r.Body).Decode(&op); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		carts, _ := os.ReadDir(os.Getenv("DRILL_STATE_DIR"))
		n := len(carts) + 1
		stored, _ := json.Marshal(op)
		os.WriteFile(cartFile(r, n), stored, 0o644)
		w.Header().Set("Location", fmt.Sprint("/carts/", n))
		fmt.Fprintf(w, `{"cart": {"id": %d}}`, n)
	})
	http.HandleFunc("POST /pay", func(w http.ResponseWriter, r *http.Request) {
		if since, err := time.Parse(time.RFC3339, cookie(r, "since")); err == nil && time.Since(since) > 30*time.Minute {
			http.Error(w, "log in again", http.StatusUnauthorized)
			return
		}
		var asked struct{ Cart int }
		var op operation
		json.NewDecoder(r.Body).Decode(&asked)
		stored, _ := os.ReadFile(cartFile(r, asked.Cart))
		if json.Unmarshal(stored, &op) != nil || r.Header.Get("X-Cart") != fmt.Sprint(asked.Cart) {
			http.Error(w, "not your cart", http.StatusForbidden)
			return
		}
		fmt.Fprint(w, order(op))
	})
}

func cookie(r *http.Request, name string) string {
	if c, err := r.Cookie(name); err == nil {
		return c.Value
	}
	return "none"
}

func cartFile(r *http.Request, n int) string {
	return filepath.Join(os.Getenv("DRILL_STATE_DIR"), fmt.Sprint(cookie(r, "session"), "-", n))
}
