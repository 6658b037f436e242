package app

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"vitrine/app/open"
	"vitrine/app/save"
	"vitrine/internal/output"
	"vitrine/panels"
	"vitrine/theme"
)

// OpenAction asks the user for files to open.
func (a *App) OpenAction() theme.Action {
	return theme.Action{Name: "Open…", Shortcut: "Ctrl+O", Icon: theme.IconFolder, Do: func() {
		a.browser.AskToOpen("Open files or a folder", a.lastFolder(), a.Drop)
	}}
}

// lastFolder is where the user last opened something, or else the working directory.
func (a *App) lastFolder() string {
	for _, r := range a.settings.Recent {
		if open.IsFile(r.Paths[0]) {
			return filepath.Dir(r.Paths[0])
		}
	}
	return "."
}

// Export asks the user for a file name, and then writes it as a task.
func (a *App) Export(ctx context.Context, export panels.Export) {
	a.browser.AskToSave(export.Title, a.lastFolder(), export.Name, export.Extensions, func(path string) { a.write(ctx, path, export.Write) })
}

func (a *App) write(ctx context.Context, path string, write func(context.Context, string) error) {
	var inputs []string
	for _, dataset := range a.store.Workspace().Datasets {
		inputs = append(inputs, dataset.Paths...)
	}
	a.Start(ctx, "Writing "+filepath.Base(path), func(ctx context.Context) (func(), error) {
		if err := output.Check(path, inputs...); err != nil {
			return nil, err
		}
		err := write(ctx, path)
		if err != nil && ctx.Err() != nil { // as when its panel or its dataset was closed
			a.Post(func() { a.Fail(fmt.Errorf("%s was not written, as that was cancelled", path)) })
		}
		return func() { a.Inform("Saved " + path) }, err
	})
}

// Write stores content in the format that the path's extension names.
func (a *App) Write(ctx context.Context, path string, content any) error {
	return save.File(ctx, path, content)
}

// Encode writes content to a stream, as a file of that name would hold it.
func (a *App) Encode(ctx context.Context, w io.Writer, name string, content any) error {
	return save.Encode(ctx, w, name, content)
}
