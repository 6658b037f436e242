// Package iso is the 3D view of a volume's isosurface.
package iso

import (
	"context"
	"fmt"
	"image"
	"slices"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/feedback"
	"vitrine/engine/view"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/panels/kit/orbit"
	"vitrine/panels/kit/volumes"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the 3D view.
var Kind = panels.Kind{
	Name: "iso", Title: "3D view", Icon: theme.NewIcon(icons.Action3DRotation), Shows: volumes.Shows,
	Purpose: "The 3D view shows the surface where a volume crosses a level.",
	Mouse:   slices.Concat(orbit.Mouse, [][2]string{{"Click", "Move the crosshair to the surface"}}),
	New:     newPanel,
}

// State is the panel's own part of the workspace.
type State struct {
	// Camera is nil while the view stays fitted to the volume.
	Camera *view.Camera `json:"camera,omitempty"`
	// Backend names what extracts the surface; "" leaves that to a calibration.
	Backend string `json:"backend,omitempty"`
}

type panel struct {
	env      *panels.Env
	volume   *volumes.View
	own      state.Value[State]
	painter  painter
	viewport panels.Viewport[scene, outcome]
	scene    scene // of this frame
	screen   orbit.Screen

	area                  theme.Area
	gizmo                 orbit.Gizmo
	region                regionControls
	crosshair             crosshair
	level, frame          theme.Slider
	fit, export           theme.Button
	backends, contextMenu theme.Menu
}

func newPanel(env *panels.Env) panels.Panel {
	p := &panel{env: env, volume: volumes.Of(env), own: panels.Own[State](env, nil), area: theme.Area{Scrolls: true}}
	p.viewport.Exact, p.viewport.Draft = p.painter.mesh, p.painter.rayCast
	env.OnEnd(p.painter.release)
	return p
}

func (p *panel) Layout(gtx layout.Context) {
	if !p.volume.Update(gtx) {
		return
	}
	th, space := p.env.Theme, theme.Bounds(gtx)
	status := p.env.CutStatus(gtx, &space)
	if !p.env.Bare() {
		controls, size := theme.Measure(gtx, theme.Pad(theme.Gap-2, theme.SmallGap, p.controls()))
		strip := theme.CutBottom(&space, size.Y)
		theme.Fill(gtx, strip, th.Panel)
		theme.Place(gtx, strip.Min, controls)
	}
	p.screen = orbit.Screen{Rectangle: space}
	p.describeScene()
	for _, g := range th.Gestures(gtx, &p.area) {
		p.handle(g)
	}
	shown := p.viewport.Layout(gtx, p.env, space, p.scene)
	p.area.Add(gtx, space, pointer.CursorDefault, "3D viewport")
	if shown.Have {
		p.layoutOverlays(gtx, shown)
	}
	th.ContextMenu(gtx, &p.contextMenu, &p.area, p.mainActions())
	p.layoutStatus(gtx, status, shown)
}

func (p *panel) describeScene() {
	own, shared := p.own.Get(), p.volume.Shared.Get()
	p.scene = scene{
		surface:    surfaceKey{volume: p.volume.GPU, level: shared.Level, backend: own.Backend, region: p.volume.Data.Extent()},
		background: p.env.Theme.Viewport,
	}
	if shared.UseRegion {
		p.scene.surface.region = shared.Region
	}
	if own.Camera != nil {
		p.scene.camera = *own.Camera
	} else {
		p.scene.camera = p.fitted(view.DefaultCamera(), p.volume.Data.Extent())
	}
}

func (p *panel) fitted(camera view.Camera, region data.Box) view.Camera {
	for axis := range region.Min {
		region.Min[axis] -= 0.5
		region.Max[axis] += 0.5
	}
	box := region.Transform(p.volume.Data.Affine)
	camera = camera.Fit(box.Min, box.Max, p.screen.Aspect())
	if !p.volume.Now.UseRegion && p.cornersAreEmpty() {
		camera.Distance *= 0.8
	}
	return camera
}

// cornersAreEmpty tells an object in a scanner, which a camera can come closer to, from a field that fills its box.
func (p *panel) cornersAreEmpty() bool {
	for i := range 8 {
		corner := p.volume.Data.Extent().Corner(i)
		if p.volume.Data.At(0, int(corner[0]), int(corner[1]), int(corner[2])) != p.volume.Data.At(0, 0, 0, 0) {
			return false
		}
	}
	return true
}

func (p *panel) handle(g theme.Gesture) {
	p.contextMenu.OpenOn(g)
	if camera, moved := p.screen.Steer(p.scene.camera, g); moved {
		p.moveCamera(camera)
	} else if g.Kind == theme.Click && g.Buttons == pointer.ButtonPrimary {
		p.pick(g.Position)
	}
}

func (p *panel) moveCamera(camera view.Camera) {
	p.own.Change("Move the camera", func(s *State) { s.Camera = &camera })
	p.describeScene()
}

// Pin stores the fitted camera and the first level.
func (p *panel) Pin() {
	if p.scene.surface.volume != nil {
		p.own.Change("", func(s *State) { s.Camera = new(p.scene.camera) })
		p.volume.Shared.Pin()
	}
}

func (p *panel) layoutOverlays(gtx layout.Context, shown panels.Shown[scene, outcome]) {
	defer clip.Rect(p.screen.Rectangle).Push(gtx.Ops).Pop()
	th := p.env.Theme
	if p.volume.Now.UseRegion {
		p.layoutRegionBox(gtx, shown.Scene.camera)
	}
	if !p.env.Bare() {
		p.layoutCrosshair(gtx, shown.Scene)
	}
	p.gizmo.Layout(gtx, th, p.screen, p.scene.camera, p.volume.DirectionName, p.moveCamera)
	if shown.Exact && shown.Note.meshed && shown.Note.triangles == 0 {
		why := "No surface lies at this level."
		if slices.Min(p.volume.Data.Dims[:]) < 2 {
			why = "This volume is one voxel thick, so it has slices but no surface."
		}
		theme.In(gtx, p.screen.Rectangle, th.Empty(why))
	}
}

func (p *panel) controls() layout.Widget {
	const nameWidth = 40
	th, shared := p.env.Theme, p.volume.Now
	var rows []layout.Widget
	if shared.UseRegion {
		rows = p.regionSliders(nameWidth)
	}
	if frames := p.volume.Data.Frames; frames > 1 {
		scale := theme.Scale{Label: "Frame", Max: float64(frames - 1), Step: 1}
		rows = append(rows, th.Labelled("Frame", nameWidth, th.Slider(&p.frame, scale, float64(shared.Frame), func(to float64) {
			p.volume.Shared.Change("Choose a frame", func(s *state.Volume) { s.Frame = min(max(int(to), 0), frames-1) })
		})))
	}
	return theme.Column(2, append(rows, th.Labelled("Level", nameWidth, th.Slider(&p.level, p.volume.ValueScale("Level"), shared.Level, p.setLevel)))...)
}

func (p *panel) setLevel(level float64) {
	p.volume.Shared.Change("Set the level", func(s *state.Volume) { s.Level = level })
}

func (p *panel) layoutStatus(gtx layout.Context, bounds image.Rectangle, shown panels.Shown[scene, outcome]) {
	left, right := "Preview, ray cast", ""
	if note := shown.Note; note.meshed {
		left = fmt.Sprintf("%s triangles  ·  extracted in %s by %s", format.Count(note.triangles), format.Duration(note.extraction), backendTitle(note.backend))
	}
	if shown.Have {
		right = "drawn in " + format.Duration(shown.Note.drawing)
	} else {
		left = "Extracting the surface…"
	}
	p.env.Theme.Status(gtx, bounds, left, right)
}

func backendTitle(backend feedback.Backend) string {
	if backend == feedback.Compute {
		return "compute"
	}
	return "transform feedback"
}

func (p *panel) Tools() layout.Widget {
	if p.volume.GPU == nil {
		return nil
	}
	th := p.env.Theme
	return theme.Spread(nil, theme.Blank,
		th.IconButton(&p.fit, p.fitAction()),
		th.IconButton(&p.region.toggle, p.regionAction()),
		th.IconButton(&p.export, p.exportAction()),
		th.IconMenu(&p.backends, theme.Action{Name: "Surface settings", Icon: theme.IconSettings}, p.backendActions()))
}

func (p *panel) Actions() []theme.Action {
	if p.volume.GPU == nil {
		return nil
	}
	nudge := (p.volume.GPU.Max - p.volume.GPU.Min) / 100
	return slices.Concat(p.mainActions(), []theme.Action{
		{},
		{Name: "Lower the level", Shortcut: "[", Do: func() { p.setLevel(p.volume.Now.Level - nudge) }},
		{Name: "Raise the level", Shortcut: "]", Do: func() { p.setLevel(p.volume.Now.Level + nudge) }},
	}, orbit.Actions(p.scene.camera, p.moveCamera))
}

func (p *panel) mainActions() []theme.Action {
	return append([]theme.Action{p.fitAction(), p.regionAction(), p.exportAction(), {}},
		orbit.StandardViews(p.scene.camera, p.volume.DirectionName, p.moveCamera)...)
}

func (p *panel) fitAction() theme.Action {
	return theme.Action{Name: "Fit the view", Shortcut: "F", Icon: theme.IconFit, Do: func() {
		p.moveCamera(p.fitted(p.scene.camera, p.scene.surface.region))
	}}
}

func (p *panel) backendActions() []theme.Action {
	current := p.own.Get().Backend
	choice := func(name, backend string) theme.Action {
		return theme.Action{Name: name, Checked: backend == current, Do: func() {
			p.own.Change("Choose a back end", func(s *State) { s.Backend = backend })
		}}
	}
	return []theme.Action{
		{Name: "Extract the surface by"},
		choice("What suits this device", ""),
		choice("Transform feedback", feedback.Feedback.String()),
		choice("Compute", feedback.Compute.String()),
	}
}

func (p *panel) exportAction() theme.Action {
	write := func(ctx context.Context, path string, key surfaceKey) error {
		var mesh *data.Mesh
		err := p.env.GPU().Do(ctx, func(ctx context.Context, dev *engine.Device) (err error) {
			mesh, err = p.painter.read(ctx, dev, key)
			return err
		})
		if err != nil {
			return err
		}
		return p.env.Write(ctx, path, mesh)
	}
	return theme.Action{Name: "Export the surface…", Shortcut: "Ctrl+E", Icon: theme.IconExport, Do: func() {
		key := p.scene.surface
		p.env.Export(p.env.Ctx, panels.Export{
			Title: "Export the surface", Name: p.env.Dataset.Stem(), Extensions: data.MeshExtensions,
			Write: func(ctx context.Context, path string) error { return write(ctx, path, key) },
		})
	}}
}
