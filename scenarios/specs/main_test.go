package specs

import (
	"testing"

	"github.com/retrydrill/retrydrill/scenarios/specmain"
)

func TestMain(m *testing.M) { specmain.Run(m) }
