package stripe

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
	"github.com/retrydrill/retrydrill/internal/history"
)

// checkPrice checks the parameters of a new price, wherever they stand.
func checkPrice(sent fields.Map) *provider.Refusal {
	_, notDecimal := strconv.ParseFloat(sent.Text("unit_amount_decimal"), 64)
	switch {
	case !sent.Has("currency"):
		return missing("currency")
	case sent.Has("tiers") || sent.Has("custom_unit_amount"):
		return provider.Invalidf("retrydrill's fake has no tiers and no custom_unit_amount. Give the price a unit_amount.").Coded("", "unit_amount")
	case !sent.Has("unit_amount") && notDecimal != nil:
		return missing("unit_amount")
	case sent.Has("recurring") && !sent.Has("recurring.interval"):
		return missing("recurring[interval]")
	}
	return cmp.Or(checkCurrency(sent), checkRange(withUnitAmount(sent), "unit_amount", 0), checkRange(sent, "recurring.interval_count", 1),
		checkChoice(sent, "recurring.interval", "day", "week", "month", "year"))
}

// withUnitAmount rounds a decimal amount to whole cents.
func withUnitAmount(sent fields.Map) fields.Map {
	decimal, err := strconv.ParseFloat(sent.Text("unit_amount_decimal"), 64)
	if err != nil || sent.Has("unit_amount") {
		return sent
	}
	return sent.Overlaid(fields.Map{"unit_amount": strconv.FormatFloat(decimal, 'f', 0, 64)})
}

func checkPriceOfProduct(sent fields.Map) *provider.Refusal {
	if sent.Text("product") == "" && sent.Text("product_data.name") == "" {
		return provider.Invalidf("You must specify either `product` or `product_data` with a name.").Coded("parameter_missing", "product")
	}
	return checkPrice(sent)
}

func checkDefaultPrice(sent fields.Map) *provider.Refusal {
	if !sent.Has("default_price_data") {
		return nil
	}
	return checkPrice(sent.Child("default_price_data"))
}

func (c *call) completeProduct(product *store.Object) {
	product.Fields["updated"] = product.Fields["created"]
	if c.sent.Has("default_price_data") {
		price := c.newPrice("", c.sent.Child("default_price_data").Overlaid(fields.Map{"product": product.ID}))
		product.Fields["default_price"] = price.ID
		c.emit("price.created", price)
	}
}

// newPrice also makes the product that product_data describes.
func (c *call) newPrice(id string, sent fields.Map) *store.Object {
	price := c.add(priceObject, id, withUnitAmount(sent))
	if sent.Has("product_data") {
		price.Fields["product"] = c.add(productObject, "", sent.Child("product_data")).ID
	}
	completePrice(price)
	return price
}

// completePrice sets the fields that follow from the others.
func completePrice(price *store.Object) {
	f := price.Fields
	f["currency"], f["unit_amount_decimal"] = strings.ToLower(f.Text("currency")), fields.OrNull(f.Text("unit_amount"))
	if f.Has("recurring") {
		usual := fields.Map{"interval": "month", "interval_count": int64(1), "meter": nil, "trial_period_days": nil, "usage_type": "licensed"}
		f["type"], f["recurring"] = "recurring", usual.Overlaid(f.Child("recurring"))
	}
}

func createPrice(c *call) (*store.Object, *provider.Refusal) {
	if key := c.sent.Text("lookup_key"); key != "" {
		for _, holder := range c.whereField(priceObject, "lookup_key", key) {
			if !c.sent.Flag("transfer_lookup_key") {
				return nil, provider.Invalidf("A price (`%s`) already uses that lookup key.", holder.ID).Coded("", "lookup_key")
			}
			holder.Fields["lookup_key"] = nil
		}
	}
	price := c.newPrice("", c.sent)
	c.count(price, history.Effect{Free: true})
	if c.sent.Has("product_data") {
		c.emit("product.created", c.get(productObject, price.Fields.Text("product")))
	}
	c.emit("price.created", price)
	return price, nil
}

// pricesAndAssumed is the source of prices. A lookup key that no price has comes from configuration too, and names a monthly one.
func pricesAndAssumed(c *call, object string) ([]*store.Object, *provider.Refusal) {
	found, _ := c.all(object)
	for _, key := range c.sent.Items("lookup_keys") {
		id := "price_" + fields.Text(key)
		if len(c.whereField(object, "lookup_key", fields.Text(key))) == 0 && c.mayAssume(object, id) {
			price := c.assume(object, id)
			price.Fields["lookup_key"], price.Fields["recurring"] = key, fields.Map{}
			completePrice(price)
			found = append(found, price)
		}
	}
	return found, nil
}

// line is so many of one price.
type line struct {
	price    fields.Map
	quantity int64
	metadata fields.Map
}

func (l line) amount() int64   { return l.price.Number("unit_amount") * l.quantity }
func (l line) recurring() bool { return l.price.Has("recurring") }

func linesOf(items []fields.Map) (lines []line) {
	for _, item := range items {
		lines = append(lines, line{item.Child("price").Clone(), item.Number("quantity"), item.Child("metadata").Clone()})
	}
	return lines
}

func total(lines []line) (sum int64) {
	for _, l := range lines {
		sum += l.amount()
	}
	return sum
}

// mostLines is Stripe's limit for a session.
const mostLines = 100

// readLines reads a list of items, each with a price or price_data. An assumed price recurs where that is called for.
func (c *call) readLines(param string, items []fields.Map, recurring bool) ([]line, *provider.Refusal) {
	if len(items) > mostLines {
		return nil, provider.Invalidf("There can be up to %d %s.", mostLines, param).Coded("", param)
	}
	var lines []line
	for i, item := range items {
		price, refused := c.priceOf(item, fmt.Sprintf("%s[%d][price]", param, i), recurring)
		if refused := cmp.Or(refused, checkRange(item, "quantity", 0)); refused != nil {
			return nil, refused
		}
		l := line{price: price.Fields.Clone(), quantity: 1, metadata: item.Child("metadata").Clone()}
		if item.Has("quantity") {
			l.quantity = item.Number("quantity")
		}
		if lines = append(lines, l); l.price.Text("currency") != lines[0].price.Text("currency") {
			return nil, provider.Invalidf("All of %s must have the same currency.", param).Coded("", param)
		}
	}
	return lines, nil
}

func (c *call) priceOf(item fields.Map, param string, recurring bool) (*store.Object, *provider.Refusal) {
	if data := item.Child("price_data"); data != nil {
		if refused := checkPriceOfProduct(data); refused != nil {
			return nil, refused
		}
		price := c.newPrice("", data)
		price.Fields["active"], price.Hidden[hiddenNoList] = false, true
		return price, nil
	}
	id := cmp.Or(item.Text("price"), item.Text("pricing.price"), item.Text("plan"))
	if id == "" {
		return nil, provider.Invalidf("You must provide one of `price` or `price_data` for each item.").Coded("parameter_missing", param)
	}
	price, refused := c.find(priceObject, id, param)
	if refused == nil && price.Assumed {
		price.Fields["type"], price.Fields["recurring"] = "one_time", nil
		if recurring {
			price.Fields["recurring"] = fields.Map{}
		}
		completePrice(price)
	}
	return price, refused
}

// describe gives a line the name of its product.
func (c *call) describe(l line) any {
	if product := c.linked(productObject, l.price.Text("product")); product != nil {
		return product.Fields["name"]
	}
	return nil
}
