package browse

import (
	"context"
	"path/filepath"
	"slices"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/text"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/theme"
)

type widgets struct {
	popup                     theme.Popup
	list                      theme.List
	rows                      theme.States[int, theme.Button]
	pathField, nameField      theme.Field
	up, home, cancel, confirm theme.Button
	format                    theme.Menu
}

var iconUp, iconHome = theme.NewIcon(icons.NavigationArrowUpward), theme.NewIcon(icons.ActionHome)

// Layout shows the dialog while it is open.
func (d *Dialog) Layout(gtx layout.Context, th *theme.Theme, scope *panels.Scope) {
	if !d.popup.Open {
		return
	}
	at := visit{d.folder, d.visits}
	listing := d.listing.OnCPU(scope, at, func(ctx context.Context) ([]entry, error) { return list(ctx, at.folder) })
	files := th.List(&d.list, len(listing.Value), func(i int) layout.Widget { return d.row(th, listing.Value, i) })
	switch {
	case listing.Pending:
		files = theme.Blank
	case listing.Err != nil:
		files = th.Empty(listing.Err.Error())
	case len(listing.Value) == 0:
		files = th.Empty("This folder is empty.")
	}
	th.Dialog(gtx, &d.popup, 660, d.title, theme.Column(theme.Gap,
		theme.Spread(theme.Widgets(
			th.IconButton(&d.up, theme.Action{Name: "Parent folder", Icon: iconUp, Do: func() { d.visit("..") }}),
			th.IconButton(&d.home, theme.Action{Name: "Home folder", Icon: iconHome, Do: func() { d.visit("~") }})),
			th.TextField(&d.pathField, theme.Text{Label: "Path", Value: d.folder, Submitted: d.visit})),
		func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = max(min(gtx.Dp(360), gtx.Constraints.Max.Y-gtx.Dp(64)), 0)
			theme.Round(gtx, theme.Bounds(gtx), theme.Corner, th.Panel)
			theme.In(gtx, theme.Bounds(gtx), files)
			return layout.Dimensions{Size: gtx.Constraints.Max}
		},
		theme.If(d.saved != nil, d.nameRow(th)),
		theme.Spread(nil, th.Label(d.problem).Color(th.Warning).Layout,
			th.Button(&d.cancel, theme.Action{Name: "Cancel", Do: func() { d.popup.Open = false }}),
			th.Primary(&d.confirm, d.confirmation()))))
}

func (d *Dialog) confirmation() theme.Action {
	switch {
	case d.replacing != "":
		return theme.Action{Name: "Replace", Do: d.save}
	case d.saved != nil:
		return theme.Action{Name: "Save", Do: d.save}
	case len(d.selected) == 0:
		return theme.Action{Name: "Open this folder", Do: d.open}
	}
	return theme.Action{Name: "Open", Do: d.open}
}

func (d *Dialog) nameRow(th *theme.Theme) layout.Widget {
	current := d.extension()
	formats := theme.Choices(d.extensions, current, func(extension string) { d.rename(d.name[:len(d.name)-len(current)] + extension) })
	return theme.Spread(theme.Widgets(th.Label("Name").Dim().Layout),
		th.TextField(&d.nameField, theme.Text{Label: "File name", Value: d.name, Changed: d.rename, Submitted: d.visit}),
		theme.If(len(d.extensions) > 1, theme.Width(90, th.Select(&d.format, "Format", current, formats))))
}

func (d *Dialog) row(th *theme.Theme, entries []entry, i int) layout.Widget {
	e, button := entries[i], d.rows.Of(i)
	icon, size := th.Icon(theme.IconFile, th.Faint), format.Bytes(e.size)
	if e.folder {
		icon, size = th.Icon(theme.IconFolder, th.Accent), ""
	}
	action := theme.Action{Name: e.name, Checked: slices.Contains(d.selected, e.name), Do: func() { d.pick(entries, i, button.Last) }}
	return th.Item(button, action, theme.Pad(0, 3, theme.Spread(theme.Widgets(icon), th.Label(e.name).Layout,
		theme.Width(70, th.Label(size).Dim().Align(text.End).Layout),
		theme.Width(123, theme.Pad(theme.SmallGap, 0, th.Label(e.when).Faint().Align(text.End).Layout)))))
}

// pick handles a click on a row, with Ctrl adding to the selection and Shift extending it.
func (d *Dialog) pick(entries []entry, i int, click theme.Gesture) {
	e := entries[i]
	switch at := slices.Index(d.selected, e.name); {
	case click.Double:
		d.visit(filepath.Join(d.folder, e.name))
	case d.saved != nil && !e.folder:
		d.selected = []string{e.name}
		d.rename(e.name)
	case click.Modifiers.Contain(key.ModCtrl) && at >= 0:
		d.selected = slices.Delete(d.selected, at, at+1)
	case click.Modifiers.Contain(key.ModCtrl):
		d.selected = append(d.selected, e.name)
	case click.Modifiers.Contain(key.ModShift) && len(d.selected) > 0:
		first := max(slices.IndexFunc(entries, func(other entry) bool { return other.name == d.selected[0] }), 0)
		d.selected = d.selected[:1]
		for j := min(first, i); j <= max(first, i); j++ {
			if j != first {
				d.selected = append(d.selected, entries[j].name)
			}
		}
	default:
		d.selected = []string{e.name}
	}
}
