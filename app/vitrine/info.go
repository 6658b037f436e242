package main

import (
	"github.com/spf13/cobra"

	"vitrine/app/open"
	"vitrine/engine/cluster/session"
	"vitrine/engine/data"
)

func init() { subcommands = append(subcommands, infoCommand) }

func infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "info PATH...",
		Short:   "Describe a dataset",
		Example: "  vitrine info example:head\n  vitrine info scan.nii.gz --json",
		Args:    needArgs(1),
	}
	opts := loadFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		dataset, err := open.Dataset(cmd.Context(), *opts, paths...)
		if c, ok := dataset.(*data.Connection); ok && err == nil && c.Remote != "" {
			dataset, err = session.Fetch(cmd.Context(), c.Remote)
		}
		if err != nil {
			return err
		}
		return infoOf(dataset).print(cmd.OutOrStdout(), *asJSON)
	}
	return cmd
}

func infoOf(dataset data.Dataset) report {
	return append(report{{Name: "kind", Value: string(dataset.Kind())}}, dataset.Info()...)
}
