package app

import (
	"context"
	"image"
	"math"

	"gioui.org/layout"

	"vitrine/internal/video"
	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

// pictureDialog asks what to export a picture or a video of, and at which size.
type pictureDialog struct {
	popup    theme.Popup
	product  product
	tab      string // "" for the whole window
	size     image.Point
	controls bool

	subject               theme.Menu
	width, height         theme.Field
	keep, cancel, confirm theme.Button
}

type product struct {
	title     string
	video     bool
	turntable bool
}

var (
	stillPicture      = product{title: "Export a picture"}
	turntableVideo    = product{title: "Export a turntable video", video: true, turntable: true}
	presentationVideo = product{title: "Export the presentation as video", video: true}
)

func (a *App) pictureActions() []theme.Action {
	workspace := a.store.Workspace()
	ask := func(what product, shortcut string, disabled bool) theme.Action {
		return theme.Action{Name: what.title + "…", Shortcut: shortcut, Disabled: disabled, Do: func() {
			a.picture.popup.Open, a.picture.product = true, what
			if what == presentationVideo {
				a.choosePictureOf("")
			} else {
				a.choosePictureOf(a.dock.focusedTab())
			}
		}}
	}
	empty := len(workspace.Datasets) == 0
	return []theme.Action{ask(stillPicture, "Ctrl+P", empty), ask(turntableVideo, "", empty), ask(presentationVideo, "", len(workspace.Scenes) == 0)}
}

// shownSize returns the size in dp of a panel, or of the window for "".
func (a *App) shownSize(tab string) image.Point {
	size := a.theme.Window
	for _, pane := range a.dock.visible {
		if pane.Active == tab {
			size = pane.Bounds.Size()
		}
	}
	return image.Pt(max(int(float32(size.X)/a.scale), 1), max(int(float32(size.Y)/a.scale), 1))
}

func (a *App) choosePictureOf(tab string) {
	d := &a.picture
	if d.tab, d.size = tab, a.shownSize(tab); !d.product.video {
		d.size = d.size.Mul(2)
	}
}

func (a *App) layoutPictureDialog(gtx layout.Context) {
	const nameWidth, longest = 50, 16384
	d, th := &a.picture, a.theme
	if !d.popup.Open {
		return
	}
	current := "The whole window"
	subjects := []theme.Action{{Name: current, Checked: d.tab == "", Do: func() { a.choosePictureOf("") }}}
	for _, pane := range a.dock.visible {
		subjects = append(subjects, theme.Action{Name: a.titleOf(pane.Active), Checked: d.tab == pane.Active, Do: func() { a.choosePictureOf(pane.Active) }})
	}
	if d.tab != "" {
		current = a.titleOf(d.tab)
	}
	side := func(field *theme.Field, name string, pixels *int) layout.Widget {
		return th.NumberField(field, name, float64(*pixels), func(to float64) { *pixels = int(min(max(to, 16), longest)) })
	}
	th.Dialog(gtx, &d.popup, 340, d.product.title, theme.Column(theme.Gap,
		theme.If(d.product != presentationVideo, th.Labelled("Of", nameWidth, th.Select(&d.subject, "Subject", current, subjects))),
		th.Labelled("Size", nameWidth, theme.Row(side(&d.width, "Width", &d.size.X), th.Label("×").Dim().Layout, side(&d.height, "Height", &d.size.Y), th.Label("pixels").Dim().Layout)),
		theme.If(d.tab != "", th.Checkbox(&d.keep, theme.Action{Name: "With the panel's controls", Checked: d.controls, Do: func() { d.controls = !d.controls }})),
		theme.Spread(nil, theme.Blank,
			th.Button(&d.cancel, theme.Action{Name: "Cancel", Do: func() { d.popup.Open = false }}),
			th.Primary(&d.confirm, theme.Action{Name: "Export…", Do: a.exportPicture}))))
}

// exportPicture has a second workbench draw the same state off screen, so that this one stays as it is.
func (a *App) exportPicture() {
	d := &a.picture
	d.popup.Open = false
	a.pinPanels()
	what, size, shown := d.product, d.size, a.shownSize(d.tab)
	scale := math.Min(float64(size.X)/float64(shown.X), float64(size.Y)/float64(shown.Y))
	config := Config{Only: d.tab, Bare: d.tab != "" && !d.controls, Light: a.settings.Light}
	workspace := a.store.Workspace()
	var loaded []panels.Dataset
	for _, dataset := range a.loaded {
		loaded = append(loaded, *dataset)
	}
	export := panels.Export{Title: what.title, Name: "vitrine", Extensions: []string{".png"}}
	if what.video {
		export.Extensions = video.Extensions()
	}
	export.Write = func(ctx context.Context, path string) error {
		twin, err := StartHeadless(size, float32(max(scale, 0.5)), config)
		if err != nil {
			return err
		}
		defer twin.Close()
		twin.store.Do(state.Command{Apply: func(w *state.Workspace) { w.Replace(workspace) }})
		for _, dataset := range loaded {
			twin.setContent(dataset.Dataset, dataset.Data, stamp{}, true)
			twin.loaded[dataset.ID].Running = dataset.Running
		}
		if what.video {
			return twin.WriteVideo(ctx, path, what.turntable, 0)
		}
		return twin.WritePicture(ctx, path)
	}
	a.Export(a.lifetime.Ctx, export)
}
