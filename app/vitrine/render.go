package main

import (
	"github.com/spf13/cobra"

	"vitrine/app"
	"vitrine/internal/output"
)

func init() { subcommands = append(subcommands, renderCommand) }

func renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "render [PATH...] -o OUT",
		Short:   "Draw the workbench, or one panel, as it would open on these paths",
		Example: "  vitrine render example:head -o workbench.png\n  vitrine render scan.nii.gz --panel iso --size 1920x1080 -o surface.png",
	}
	opts, size := loadFlags(cmd), sizeFlag(cmd, windowSize)
	out := cmd.Flags().StringP("output", "o", "", "the PNG `file` to write")
	panel := cmd.Flags().String("panel", "", "draw only this panel, such as iso or slice")
	scale := cmd.Flags().Float32("scale", 1, "size of the text and the controls")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if *out == "" {
			return usagef("name the picture to write with -o")
		}
		if !(*scale >= 0.25 && *scale <= 16) {
			return usagef("--scale must be between 0.25 and 16")
		}
		if _, err := checkOutput(*out, paths, ".png"); err != nil {
			return err
		}
		var config app.Config
		if *panel != "" {
			if config.Only, err = app.FindPanel(*panel); err != nil {
				return usageError{err}
			}
		}
		workbench, err := app.StartHeadless(*size, *scale, config)
		if err != nil {
			return err
		}
		defer workbench.Close()
		workbench.Open(*opts, paths...)
		picture, err := workbench.Picture(cmd.Context())
		if err != nil {
			return err
		}
		return output.PNG(*out, picture)
	}
	return cmd
}
