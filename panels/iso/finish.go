package iso

import (
	"context"
	"fmt"
	"math"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/data"
	"vitrine/engine/volume"
	"vitrine/panels"
	"vitrine/theme"
)

// finishing is the form that cleans, closes and measures the surfaces.
type finishing struct {
	form                 theme.Dropdown
	smoothing, fragments theme.Slider
	capped, piece        theme.Button
	choosingPiece        bool // the next click picks it
	measures             panels.Async[surfaceKeys, []measures]
}

type measures struct{ area, enclosed float64 }

var iconFinish = theme.NewIcon(icons.ImageHealing)

func (p *panel) finishingButton() layout.Widget {
	action := theme.Action{
		Name: "Clean and measure", Icon: iconFinish, Checked: p.scene.surface.shaping.Cleans() || p.scene.surface.shaping.Cap,
		Disabled: p.now.Mode != volume.Surfaces,
	}
	return p.env.Theme.Popover(&p.finishing.form, action, 340, p.finishingForm)
}

func (p *panel) finishingForm(gtx layout.Context) layout.Dimensions {
	const nameWidth, usefulPasses, usefulPercent = 120, 100, 20
	th, f := p.env.Theme, &p.finishing
	rows := []layout.Widget{
		th.Labelled("Smoothing passes", nameWidth, th.Slider(&f.smoothing, theme.Scale{Label: "Smoothing", Max: usefulPasses, Step: 1}, float64(p.now.Smoothing), func(to float64) {
			p.own.Change("Smooth the surface", func(s *State) { s.Smoothing = int(min(max(to, 0), volume.MostSmoothing)) })
		})),
		th.Labelled("Hide pieces under %", nameWidth, th.Slider(&f.fragments, theme.Scale{Label: "Fragments", Max: usefulPercent}, 100*p.now.Fragments, func(to float64) {
			p.own.Change("Hide fragments", func(s *State) { s.Fragments = min(max(to/100, 0), 1) })
		})),
		theme.Row(th.Checkbox(&f.piece, p.pieceAction())),
		theme.Row(th.Checkbox(&f.capped, p.capAction())),
		th.Rule,
	}
	keys := p.scene.surface
	measured := f.measures.OnCPU(p.env.Scope, keys, func(ctx context.Context) ([]measures, error) { return p.measure(ctx, keys) })
	for i := range keys.count {
		area, enclosed, suffix := "…", "…", ""
		if measured.Err != nil && !measured.Pending {
			area = measured.Err.Error()
		} else if !measured.Pending {
			area, enclosed = p.volume.Measure(measured.Value[i].area, 2), p.volume.Measure(measured.Value[i].enclosed, 3)
		}
		if keys.count > 1 {
			suffix = fmt.Sprint(" ", i+1)
		}
		rows = append(rows, th.Labelled("Area"+suffix, nameWidth, th.Label(area).Layout), th.Labelled("Enclosed volume"+suffix, nameWidth, th.Label(enclosed).Layout))
	}
	return theme.Column(theme.SmallGap+2, rows...)(gtx)
}

// measure gives each surface's area as it is shown, and the volume that it encloses once it is capped.
func (p *panel) measure(ctx context.Context, keys surfaceKeys) ([]measures, error) {
	all := make([]measures, keys.count)
	for i, key := range keys.each() {
		mesh, err := p.painter.read(ctx, p.env.GPU(), i, key)
		if err != nil {
			return nil, err
		}
		area, enclosed := mesh.Measure()
		if !key.shaping.Cap {
			key.shaping.Cap = true
			if mesh, err = p.painter.read(ctx, p.env.GPU(), i, key); err != nil {
				return nil, err
			}
			_, enclosed = mesh.Measure()
		}
		all[i] = measures{area, math.Abs(enclosed)}
	}
	return all, nil
}

func (p *panel) pieceAction() theme.Action {
	f := &p.finishing
	on := p.now.Piece != nil || f.choosingPiece
	return theme.Action{Name: "Keep only the piece that is clicked", Shortcut: "K", Checked: on, Disabled: p.now.Mode != volume.Surfaces, Do: func() {
		if f.choosingPiece = !on; f.choosingPiece {
			f.form.Open = false
		} else {
			p.own.Change("Keep all pieces", func(s *State) { s.Piece = nil })
		}
	}}
}

func (p *panel) capAction() theme.Action {
	return theme.Action{Name: "Cap the openings, for printing", Checked: p.now.Cap, Disabled: p.now.Mode != volume.Surfaces, Do: func() {
		p.own.Change("Switch the caps", func(s *State) { s.Cap = !s.Cap })
	}}
}

func (p *panel) exportAction() theme.Action {
	return theme.Action{Name: "Export the surface…", Shortcut: "Ctrl+E", Icon: theme.IconExport, Disabled: p.now.Mode != volume.Surfaces, Do: func() {
		keys := p.scene.surface
		p.env.Export(p.env.Ctx, panels.Export{
			Title: "Export the surface", Name: p.env.Dataset.Stem(), Extensions: data.MeshExtensions,
			Write: func(ctx context.Context, path string) error { return p.export(ctx, path, keys) },
		})
	}}
}

// export writes all levels as one mesh.
func (p *panel) export(ctx context.Context, path string, keys surfaceKeys) error {
	var all *data.Mesh
	for i, key := range keys.each() {
		mesh, err := p.painter.read(ctx, p.env.GPU(), i, key)
		if err != nil {
			return err
		}
		if all == nil {
			all = mesh
		} else {
			all.Join(mesh)
		}
	}
	return p.env.Write(ctx, path, all)
}
