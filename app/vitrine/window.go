package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"vitrine/app"
	"vitrine/assets"
	"vitrine/engine"
	"vitrine/internal/host"
)

var windowSize = image.Pt(1280, 800)

func windowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:                        "vitrine [PATH...]",
		Short:                      "A workbench for volumes, tables, event logs and simulations",
		Long:                       "Vitrine opens its window on the files, folders or workspace given, or else as it was left. The subcommands need no display.",
		Example:                    "  vitrine example:head\n  vitrine scan.nii.gz\n  vitrine ada@login:run.json",
		Args:                       noMistypedCommand,
		SuggestionsMinimumDistance: 2,
	}
	opts := loadFlags(cmd)
	tour := cmd.Flags().Bool("tour", false, "play the built-in presentation")
	screensaver := cmd.Flags().Bool("screensaver", false, "play a canvas history on the full screen, until any input")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *screensaver {
			return runScreensaver(cmd.Context(), *opts, paths)
		}
		return runWindow(cmd.Context(), app.Config{}, func(workbench *app.App) {
			if workbench.KeepSession(len(paths) == 0 && !*tour); *tour {
				workbench.StartTour()
			}
			workbench.Open(*opts, paths...)
		})
	}
	return cmd
}

// noMistypedCommand keeps "vitrine qeury ..." from opening a window, and from setting the last session aside.
func noMistypedCommand(cmd *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := os.Stat(paths[0])
	if meant := cmd.SuggestionsFor(paths[0]); len(meant) > 0 && err != nil {
		return fmt.Errorf("%s is no file and no command; did you mean %s?", paths[0], meant[0])
	}
	return nil
}

// runWindow shows a workbench, after start has set it up, until the user closes it.
func runWindow(ctx context.Context, config app.Config, start func(*app.App)) error {
	window, err := host.OpenWindow("vitrine", windowSize)
	if errors.Is(err, host.ErrNoDisplay) {
		return fmt.Errorf("%w; run it on a desktop, or write a picture with `vitrine render`", host.ErrNoDisplay)
	} else if err != nil {
		return &engine.UnsupportedError{Found: "a display without OpenGL (" + err.Error() + ")"}
	}
	defer window.Close()
	if icon, err := png.Decode(bytes.NewReader(assets.Icon)); err == nil {
		window.SetIcon(icon)
	}
	if config.GPU, err = engine.StartWorker(engine.Options{Context: window.Shared()}); err != nil {
		return err
	}
	defer config.GPU.Close()
	config.Wake, config.Interactive = window.Wake, true
	if home, err := os.UserConfigDir(); err == nil {
		config.Home = filepath.Join(home, "vitrine")
	}
	workbench := app.New(config)
	defer workbench.Close()
	start(workbench)
	return window.Run(ctx, workbench)
}
