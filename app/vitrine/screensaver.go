package main

import (
	"context"

	"vitrine/app"
	"vitrine/assets/examples"
	"vitrine/loaders"
)

// runScreensaver loads before it opens a window, so that an error goes to the terminal.
func runScreensaver(ctx context.Context, opts loaders.Options, paths []string) error {
	if len(paths) == 0 {
		paths = []string{examples.Prefix + "canvas"}
	}
	events, err := openEvents(ctx, opts, paths)
	if err != nil {
		return err
	}
	return runWindow(ctx, app.Config{}, func(workbench *app.App) { workbench.StartScreensaver(opts, paths, events) })
}
