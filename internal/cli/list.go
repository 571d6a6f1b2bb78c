package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/fake"
	"github.com/retrydrill/retrydrill/scenarios"
)

func list() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the scenarios and the built-in destinations", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "Scenarios:")
			for _, s := range scenarios.Catalogue() {
				fmt.Fprintf(table, "  %s\t%s\n", s.ID, s.Story)
			}
			fmt.Fprintln(table, "\nDestinations:")
			for _, name := range fake.Names() {
				contract, err := fake.Builtin(name)
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "  %s\t%s\n", name, contract.Summary())
			}
			for _, p := range config.Declared().At(config.AsDestination) {
				fmt.Fprintf(table, "  %s\t%s\n", p.Key, p.Summary)
			}
			fmt.Fprintf(table, "  %s\t%s\n", config.NoDestination, "No provider: only the target's own effects count, and the harness is its retrying client.")
			return table.Flush()
		},
	}
}

func schema() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the config's JSON Schema, for editors", Args: cobra.NoArgs,
		Example: "  retrydrill schema > retrydrill.schema.json",
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(config.Schema())
			return err
		},
	}
}
