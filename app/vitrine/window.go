package main

import "github.com/spf13/cobra"

func windowCommand() *cobra.Command {
	return &cobra.Command{Use: "vitrine", Short: "A workbench for volumes, tables, event logs and simulations"}
}
