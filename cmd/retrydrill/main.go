// Command retrydrill finds out whether an integration is safe to retry.
package main

import (
	"os"

	"github.com/retrydrill/retrydrill/internal/cli"
)

func main() { os.Exit(cli.Main()) }
