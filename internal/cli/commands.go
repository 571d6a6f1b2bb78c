package cli

import "github.com/spf13/cobra"

// Commands returns the commands that the help lists. The manual's page on the command line is generated from them.
func Commands() (listed []*cobra.Command) {
	for _, cmd := range new(command).root().Commands() {
		if !cmd.Hidden {
			listed = append(listed, cmd)
		}
	}
	return listed
}
