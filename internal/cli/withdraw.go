package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/retrydrill/retrydrill/internal/drill"
)

// withdrawReport keeps an earlier report from passing for that of a command that failed before it wrote its own.
func withdrawReport(failed *cobra.Command, args []string, why error) error {
	if !slices.Contains([]string{"run", "replay", "explore", "merge"}, failed.Name()) {
		return nil
	}
	out, others := findOut(args)
	if failed.Name() == "merge" && slices.ContainsFunc(others, func(dir string) bool { return sameFolder(dir, out) }) {
		return nil // it holds a shard, which the next merge needs
	}
	return drill.WithdrawReport(out, toolVersion(), why)
}

// findOut returns the value of --out and the arguments that are no flags. A command's own parser stops at the
// first bad flag, which may come before --out.
func findOut(args []string) (out string, others []string) {
	lenient := &cobra.Command{FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true}}
	lenient.Flags().StringVar(&out, "out", drill.DefaultOut, "")
	lenient.Flags().BoolP("help", "h", false, "")
	_ = lenient.ParseFlags(args) // fails only for a last --out without a value
	return out, lenient.Flags().Args()
}

func sameFolder(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
