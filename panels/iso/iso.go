// Package iso is the 3D view of a volume: its isosurfaces, a direct rendering or a projection.
package iso

import (
	"fmt"
	"image"
	"slices"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/feedback"
	"vitrine/engine/view"
	"vitrine/engine/volume"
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
	Purpose: "The 3D view shows a volume as surfaces, as a glowing medium, or by its greatest values.",
	Mouse:   slices.Concat(orbit.Mouse, [][2]string{{"Click", "Move the crosshair to the surface"}}),
	New:     newPanel,
}

type panel struct {
	env      *panels.Env
	volume   *volumes.View
	own      state.Value[State]
	painter  painter
	viewport panels.Viewport[scene, outcome]
	now      State // of this frame, as is scene
	scene    scene
	screen   orbit.Screen

	area      theme.Area
	gizmo     orbit.Gizmo
	region    regionControls
	crosshair crosshair
	clip      volumes.ClipControls
	finishing finishing
	transfer  volumes.TransferEditor
	levels    [volume.MostLevels]levelControls
	frames    [2]theme.Slider
	window    volumes.WindowControls

	fit, planes, ruler, exporter theme.Button
	modes, backends, contextMenu theme.Menu
}

func newPanel(env *panels.Env) panels.Panel {
	p := &panel{env: env, volume: volumes.Of(env), own: panels.Own(env, initialState), area: theme.Area{Scrolls: true}}
	p.viewport.Exact, p.viewport.Draft = p.painter.exact, p.painter.draft
	env.OnEnd(p.painter.release)
	return p
}

func (p *panel) Layout(gtx layout.Context) {
	if !p.volume.Update(gtx) {
		return
	}
	th, space := p.env.Theme, theme.Bounds(gtx)
	status := p.env.CutStatus(gtx, &space)
	p.now = p.own.Get()
	if !p.env.Bare() {
		p.env.CutControls(gtx, &space, p.controls())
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

// fitted shows all of the region, or else of the first surface.
func (p *panel) fitted(camera view.Camera) view.Camera {
	if !p.volume.Now.UseRegion && !p.now.Planes {
		return p.volume.First().Fit(camera, p.screen.Aspect())
	}
	region := p.scene.surface.region
	for axis := range region.Min {
		region.Min[axis] -= 0.5
		region.Max[axis] += 0.5
	}
	box := region.Transform(p.volume.Data.Affine)
	return camera.Fit(box.Min, box.Max, p.screen.Aspect())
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
	p.layoutMeasures(gtx, shown.Scene.camera)
	p.gizmo.Layout(gtx, th, p.screen, p.scene.camera, p.volume.DirectionName, p.moveCamera)
	if shown.Exact && shown.Note.meshed && shown.Note.triangles == 0 {
		why := "No surface lies at this level."
		if slices.Min(p.volume.Data.Dims[:]) < 2 {
			why = "This volume is one voxel thick, so it has slices but no surface."
		}
		theme.In(gtx, p.screen.Rectangle, th.Empty(why))
	}
}

// layoutMeasures draws the ruler with a scale bar for the camera's target, and says what a click will do.
func (p *panel) layoutMeasures(gtx layout.Context, camera view.Camera) {
	hint := ""
	if p.volume.Now.UseRuler {
		p.volume.DrawRuler(gtx, func(world mgl64.Vec3) (f32.Point, bool) { return p.screen.Project(camera, world) })
		p.volume.DrawScaleBar(gtx, p.screen.Rectangle, 2*view.Lens*camera.Distance/float64(p.screen.Dy()))
		if len(p.volume.Now.Ruler) < 2 {
			hint = "Click two points here, or drag in a slice"
		}
	}
	if p.finishing.choosingPiece {
		hint = "Click the piece to keep"
	}
	if hint != "" && !p.env.Bare() {
		p.volume.Tag(gtx, hint, p.env.Theme.Text, image.Pt(p.screen.Min.X+p.screen.Dx()/2, p.screen.Min.Y+gtx.Dp(4)), 0.5, 0)
	}
	p.volume.DrawResolution(gtx, p.screen.Rectangle)
}

func (p *panel) layoutStatus(gtx layout.Context, bounds image.Rectangle, shown panels.Shown[scene, outcome]) {
	left, right := "Preview, ray cast", "drawn in "+format.Duration(shown.Note.drawing)
	switch note := shown.Note; {
	case !shown.Have:
		left, right = "Drawing the first picture…", ""
	case note.meshed:
		left = fmt.Sprintf("%s triangles  ·  extracted in %s by %s", format.Count(note.triangles), format.Duration(note.extraction), backendTitle(note.backend))
	case shown.Scene.mode != volume.Surfaces:
		left = "Ray cast"
	case shown.Scene.surface.shaping.Cleans():
		left = "Preview, ray cast, before cleaning"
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
	modes, current := p.modeActions()
	return theme.Spread(nil, theme.Blank,
		th.Select(&p.modes, "Rendering", current, modes),
		th.IconButton(&p.fit, p.fitAction()),
		th.IconButton(&p.region.toggle, p.regionAction()),
		th.IconButton(&p.clip.Toggle, p.editedClip().Action()),
		th.IconButton(&p.planes, p.planesAction()),
		th.IconButton(&p.ruler, p.volume.RulerAction()),
		p.finishingButton(),
		th.IconButton(&p.exporter, p.exportAction()),
		th.IconMenu(&p.backends, theme.Action{Name: "Surface settings", Icon: theme.IconSettings}, p.backendActions()))
}

func (p *panel) Actions() []theme.Action {
	if p.volume.GPU == nil {
		return nil
	}
	nudge := (p.volume.GPU.Max - p.volume.GPU.Min) / 100
	modes, _ := p.modeActions()
	return slices.Concat(p.mainActions(), []theme.Action{{}}, modes, []theme.Action{
		{}, p.pieceAction(), p.capAction(),
		{Name: "Lower the level", Shortcut: "[", Do: func() { p.setLevel(0, p.volume.Now.Level-nudge) }},
		{Name: "Raise the level", Shortcut: "]", Do: func() { p.setLevel(0, p.volume.Now.Level+nudge) }},
	}, orbit.Actions(p.scene.camera, p.moveCamera))
}

func (p *panel) mainActions() []theme.Action {
	return append([]theme.Action{p.fitAction(), p.regionAction(), p.editedClip().Action(), p.planesAction(), p.volume.RulerAction(), p.exportAction(), {}},
		orbit.StandardViews(p.scene.camera, p.volume.DirectionName, p.moveCamera)...)
}

func (p *panel) fitAction() theme.Action {
	return theme.Action{Name: "Fit the view", Shortcut: "F", Icon: theme.IconFit, Do: func() {
		p.moveCamera(p.fitted(p.scene.camera))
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

func (p *panel) modeActions() (actions []theme.Action, current string) {
	return volumes.ModeActions(p.now.Mode, func(mode volume.Mode) {
		p.finishing.choosingPiece = false
		p.own.Change("Choose a rendering", func(s *State) { s.Mode = mode })
	})
}
