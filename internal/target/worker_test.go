package target

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/retrydrill/retrydrill/internal/process"
)

func TestExcerptKeepsTheLineThatNamesTheError(t *testing.T) {
	const frame = "    at com.shop.ErrorHandler.handle (/app/errors.js:10:5)\n"
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"Node":             {"/app/a.js:1\nthrow new Error('x');\n^\n\nTypeError: pay is not a function\n", "\nNode.js v20\n", []string{"TypeError: pay is not a function"}},
		"Node with a code": {"Error [ERR_MODULE_NOT_FOUND]: no pg\n", "", []string{"Error [ERR_MODULE_NOT_FOUND]: no pg"}},
		"Java with a cause": {
			"Exception in thread \"main\" shop.Broken: no bean\n" + frame + "Caused by: java.net.ConnectException: refused\n", "",
			[]string{"shop.Broken: no bean", "Caused by: java.net.ConnectException: refused"},
		},
		"Python":            {"Traceback (most recent call last):\n", "KeyError: 'PORT'\n", []string{"KeyError: 'PORT'"}},
		"Python, then more": {"django.core.exceptions.ImproperlyConfigured: no key\n", "", []string{"ImproperlyConfigured: no key"}},
		"Go":                {"panic: nil map\n", "", []string{"panic: nil map"}},
		"a long message":    {"RangeError: " + strings.Repeat("secret", 500) + "\n", "", []string{"RangeError: [long message left out]"}},
	} {
		for _, frames := range []int{1, 40, 200, 2000} { // the last two are more than a log keeps
			log := &process.Tail{Limit: logLimit}
			for piece := range slices.Chunk([]byte("OldError: handled\n"+c.before+strings.Repeat(frame, frames)+c.after), 100) {
				_, _ = log.Write(piece)
			}
			got := withLog(errors.New("it died"), log).Error()
			for _, want := range c.want {
				if strings.Count(got, want) != 1 || strings.Count(got, "\n") > 20 || (frames > 15 && strings.Contains(got, "OldError")) {
					t.Errorf("%s with %d frames: want %q once in a short excerpt, got\n%s", name, frames, want, got)
				}
			}
		}
	}
}
