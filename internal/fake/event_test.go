package fake_test

import (
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/fake/faketest"
)

func TestOnlyStripeRewrapsAnEventUnderANewID(t *testing.T) {
	forEach(t, always, func(t *testing.T, g *faketest.Rig, s specimen) {
		for _, event := range g.Run(s.write("k", "hello")).Events() {
			again := event.Rewrapped()
			_, body := event.Sign(faketest.Epoch)
			_, bodyAgain := again.Sign(faketest.Epoch)
			faketest.Equal(t, "the id is new", again.ID != event.ID, strings.HasPrefix(s.destination, "stripe"))
			faketest.Equal(t, "the body", string(bodyAgain), strings.Replace(string(body), event.ID, again.ID, 1))
		}
	})
}
