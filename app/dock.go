package app

import (
	"fmt"
	"image"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"vitrine/internal/dock"
	"vitrine/theme"
)

// dockView is the state of the panes' frames.
type dockView struct {
	visible   []dock.Pane
	focused   string // the tab last clicked in
	presses   int
	dragged   string
	tabs      theme.States[string, tabView]
	splitters theme.States[string, theme.Area]
}

func (d *dockView) paneAt(at f32.Point) (dock.Pane, bool) {
	for _, pane := range d.visible {
		if at.Round().In(pane.Bounds) {
			return pane, true
		}
	}
	return dock.Pane{}, false
}

// focusedTab returns the tab in sight that was last clicked in, or else the largest.
func (d *dockView) focusedTab() (tab string) {
	largest := 0
	for _, pane := range d.visible {
		if pane.Active == d.focused {
			return d.focused
		}
		if area := pane.Bounds.Dx() * pane.Bounds.Dy(); area > largest {
			tab, largest = pane.Active, area
		}
	}
	return tab
}

// pointedTab returns the tab under the pointer, or else the focused one.
func (a *App) pointedTab() string {
	if pane, ok := a.dock.paneAt(a.theme.Pointer); ok && !a.theme.KeysTaken() {
		return pane.Active
	}
	return a.dock.focusedTab()
}

func (a *App) layoutDock(gtx layout.Context, space image.Rectangle) {
	d, th := &a.dock, a.theme
	if d.presses != th.Presses {
		d.presses, d.focused = th.Presses, a.pointedTab()
	}
	var splitters []dock.Splitter
	if d.visible, splitters = a.tree().Arrange(space, gtx.Dp(1)); len(d.visible) == 0 {
		reset := theme.Action{Name: "Reset the layout", Do: a.resetLayout}
		theme.In(gtx, space, th.Empty("All panels are closed. The Panels menu brings them back.", th.Primary(&d.tabs.Of("").close, reset)))
	}
	for _, pane := range d.visible {
		content := pane.Bounds
		bar := theme.CutTop(&content, gtx.Dp(theme.BarHeight))
		a.layoutPanel(gtx, pane.Active, content)
		a.layoutTabBar(gtx, pane, bar)
	}
	for _, splitter := range splitters {
		a.layoutSplitter(gtx, splitter)
	}
	a.layoutDraggedTab(gtx)
}

func (a *App) layoutSplitter(gtx layout.Context, s dock.Splitter) {
	const smallestPane, reach = 110, 3
	th, area := a.theme, a.dock.splitters.Of(fmt.Sprint(s.Path))
	for _, g := range th.Gestures(gtx, area) {
		if g.Kind == theme.Drag {
			a.arrange("Resize panels", a.tree().Drag(s, g.Position.Round(), gtx.Dp(smallestPane)))
		}
	}
	margin, cursor := image.Pt(gtx.Dp(reach), 0), pointer.CursorColResize
	if s.Stacked {
		margin, cursor = image.Pt(0, gtx.Dp(reach)), pointer.CursorRowResize
	}
	area.Add(gtx, image.Rectangle{Min: s.Bounds.Min.Sub(margin), Max: s.Bounds.Max.Add(margin)}, cursor, "Splitter")
	ink := th.Line
	if area.Pressed || area.Hovered && !th.Held {
		ink = th.Accent
	}
	theme.Fill(gtx, s.Bounds, ink)
}

// landing says where the dragged tab would go if it were dropped now.
func (a *App) landing(gtx layout.Context) (anchor string, side dock.Side, preview image.Rectangle) {
	pane, ok := a.dock.paneAt(a.theme.Pointer)
	at := a.theme.Pointer.Round()
	if !ok {
		return "", dock.Middle, preview
	}
	if at.Y >= pane.Bounds.Min.Y+gtx.Dp(theme.BarHeight) {
		side, preview = dock.Landing(pane.Bounds, at)
		return pane.Tabs[len(pane.Tabs)-1], side, preview
	}
	for _, tab := range pane.Tabs {
		if anchor = tab; at.X < a.dock.tabs.Of(tab).right {
			break
		}
	}
	return anchor, dock.Middle, pane.Bounds
}

func (a *App) dropTab(gtx layout.Context) {
	if anchor, side, _ := a.landing(gtx); anchor != "" && a.dock.dragged != "" {
		a.arrange("Move a panel", a.tree().Place(a.dock.dragged, anchor, side))
	}
	a.dock.dragged = ""
}

func (a *App) layoutDraggedTab(gtx layout.Context) {
	d, th := &a.dock, a.theme
	if d.dragged == "" {
		return
	}
	if len(theme.Keys(gtx, nil, key.NameEscape)) > 0 || !d.tabs.Of(d.dragged).area.Dragging {
		d.dragged = ""
		return
	}
	if anchor, _, preview := a.landing(gtx); anchor != "" {
		theme.Fill(gtx, preview, theme.Alpha(th.Accent, 0.08))
		theme.Outline(gtx, preview, th.Accent)
	}
	drawing, _ := theme.Measure(gtx, th.Card(theme.Pad(theme.Gap, theme.SmallGap, th.Label(a.titleOf(d.dragged)).Layout)))
	theme.Place(gtx, th.Pointer.Round().Add(image.Pt(gtx.Dp(12), gtx.Dp(12))), drawing)
}
