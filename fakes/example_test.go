package fakes_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/retrydrill/retrydrill/fakes"
)

func Example() {
	shop, err := fakes.New("{key: {field: order}, retention: 2h}")
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(shop)
	defer server.Close()

	order := func() {
		response, err := http.Post(server.URL+"/orders", "application/json", strings.NewReader(`{"order": "A-1", "item": "tea"}`))
		if err != nil {
			log.Fatal(err)
		}
		response.Body.Close()
		fmt.Println(response.Status, len(shop.Effects()))
	}
	order()
	order()
	shop.Advance(2 * time.Hour)
	order()

	last := shop.Effects()[1]
	fmt.Println(last.Kind, last.Key, last.Params, len(shop.Webhooks()))
	// Output:
	// 201 Created 1
	// 201 Created 1
	// 201 Created 2
	// order A-1 map[item:tea] 2
}

func ExampleNew_list() {
	_, err := fakes.New("[stripe-v1, zendesk]")
	fmt.Println(err)
	// Output: reading the destination: a Fake is one destination; make one for each in the list
}

func ExampleFake_Effects_batch() {
	shop, err := fakes.New("routes: [{create: POST /batches, each: items, effect: order}]")
	if err != nil {
		log.Fatal(err)
	}
	batch := `{"shop": "north", "items": [{"item": "tea"}, {"item": "jam"}]}`
	shop.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/batches", strings.NewReader(batch)))
	for _, effect := range shop.Effects() {
		fmt.Println(effect.Kind, effect.Params)
	}
	// Output:
	// order map[item:tea shop:north]
	// order map[item:jam shop:north]
}
