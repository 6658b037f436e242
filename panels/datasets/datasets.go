// Package datasets is the panel that lists what is open, and describes the active dataset.
package datasets

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/data"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the list of open datasets.
var Kind = panels.Kind{
	Name: "datasets", Title: "Datasets", Icon: theme.NewIcon(icons.ActionList),
	New: func(env *panels.Env) panels.Panel { return &panel{env: env} },
}

type panel struct {
	env           *panels.Env
	list          theme.List
	open, options theme.Button
	missing       theme.States[string, [2]theme.Button]
}

// entry is what the panel keeps for a dataset.
type entry struct {
	choose, close theme.Button
	facts         panels.Async[struct{}, []data.Field]
}

func entryOf(dataset *panels.Dataset) *entry {
	return panels.Keep(dataset.Scope, func() *entry { return &entry{} })
}

func (p *panel) Actions() []theme.Action { return nil }

func (p *panel) Tools() layout.Widget {
	open := p.env.OpenAction()
	open.Icon = theme.IconAdd
	return theme.Spread(nil, theme.Blank, p.env.Theme.IconButton(&p.open, open))
}

func (p *panel) Layout(gtx layout.Context) {
	th := p.env.Theme
	active, _ := p.env.Store().Workspace().Active("")
	var rows, details []layout.Widget
	for _, dataset := range p.env.Datasets() {
		rows = append(rows, p.row(dataset, dataset.ID == active.ID))
		if dataset.ID == active.ID {
			details = p.details(dataset)
		}
	}
	for _, entry := range p.env.Store().Workspace().Datasets {
		rows = append(rows, theme.If(p.env.Missing(entry.ID) != nil, p.missingRow(entry)))
	}
	theme.Fill(gtx, theme.Bounds(gtx), th.Panel)
	theme.Pad(theme.SmallGap, theme.SmallGap, th.Scrolled(&p.list, append(rows, details...)...))(gtx)
}

func (p *panel) row(dataset *panels.Dataset, active bool) layout.Widget {
	th, e := p.env.Theme, entryOf(dataset)
	ink := th.Faint
	if active {
		ink = th.Accent
	}
	choose := theme.Action{Name: dataset.Name, Checked: active, Do: func() { p.env.Activate(dataset.ID) }}
	return theme.Spread(nil,
		th.Item(&e.choose, choose, theme.Pad(0, theme.SmallGap, theme.Column(1,
			theme.Spread(theme.Widgets(th.Icon(theme.KindIcon(string(dataset.Kind)), ink)), th.Label(dataset.Name).Strong().Layout),
			th.Label(dataset.Data.Summary()).Dim().Size(11).Lines(2).Layout))),
		th.IconButton(&e.close, p.closeAction(dataset.Dataset)))
}

func (p *panel) closeAction(entry state.Dataset) theme.Action {
	return theme.Action{Name: "Close " + entry.Name, Icon: theme.IconClose, Do: func() { p.env.CloseDataset(entry.ID) }}
}

func (p *panel) missingRow(entry state.Dataset) layout.Widget {
	th, buttons := p.env.Theme, p.missing.Of(entry.ID)
	return theme.Spread(nil,
		th.Item(&buttons[0], p.env.LocateAction(entry.ID), theme.Pad(0, theme.SmallGap, theme.Column(1,
			theme.Spread(theme.Widgets(th.Icon(theme.IconWarning, th.Warning)), th.Label(entry.Name).Strong().Layout),
			th.Label("Not loaded; click to locate it").Dim().Size(11).Lines(2).Layout))),
		th.IconButton(&buttons[1], p.closeAction(entry)))
}

func (p *panel) details(dataset *panels.Dataset) []layout.Widget {
	th := p.env.Theme
	facts := entryOf(dataset).facts.OnCPU(dataset.Scope, struct{}{}, func(context.Context) ([]data.Field, error) {
		return dataset.Data.Info(), nil
	})
	rows := []layout.Widget{theme.Pad(0, theme.Gap, th.Rule)}
	fact := func(name, value string) {
		rows = append(rows, theme.Pad(theme.Gap-2, 3, theme.Column(0,
			th.Label(name).Faint().Size(11).Layout, th.Label(value).Lines(12).Layout)))
	}
	fact("Source", dataset.Paths[0])
	for _, field := range facts.Value {
		if name, value := describe(dataset.Data, field); value != "" {
			fact(name, value)
		}
	}
	options := p.env.OptionsAction(dataset.ID)
	return append(rows, theme.If(!options.Disabled, theme.Pad(theme.Gap-2, theme.Gap, theme.Row(th.Button(&p.options, options)))))
}

var wordings = map[string]string{
	"first_ms": "First event", "last_ms": "Last event", "bounds": "Least x and y, greatest x and y",
	"bbox_min": "Least corner", "bbox_max": "Greatest corner", "count": "Particles", "counts": "By kind",
}

// describe puts a field of `vitrine info` into words. An empty value leaves it out.
func describe(dataset data.Dataset, field data.Field) (name, value string) {
	if volume, ok := dataset.(*data.Volume); ok {
		switch field.Name {
		case "spacing":
			if volume.Unspaced {
				return "Voxel size", "Not given in the file; 1 is assumed"
			} else if volume.Unit == "" {
				return "Voxel size", spell(field.Value, " × ") + " (the file gives no unit)"
			}
			return "Voxel size", spell(field.Value, " × ") + " " + volume.Unit
		case "affine_ras":
			if volume.Oriented {
				return "Orientation", "Anatomical (RAS)"
			}
			return "Orientation", "Not given in the file"
		case "nan_count":
			if field.Value == 0 {
				return "", ""
			}
			return "NaN voxels", spell(field.Value, "")
		case "notes":
			return "Note", strings.Join(volume.Notes, "\n")
		case "dims", "frames", "centroid", "unit", "type":
			return "", ""
		}
	}
	if model, ok := dataset.(*data.Particles); ok && model.Model != nil {
		// A run draws its own sample, as large as suits its device.
		switch field.Name {
		case "count":
			return "Particles", "As many as suit the device; the monitor counts them. Queries see a sample of " + spell(field.Value, "") + "."
		case "counts", "bbox_min", "bbox_max":
			return "", ""
		}
	}
	if ms, ok := field.Value.(int64); ok && strings.HasSuffix(field.Name, "_ms") {
		return wordings[field.Name], time.UnixMilli(ms).UTC().Format(time.DateTime + " UTC")
	} else if name, ok := wordings[field.Name]; ok {
		return name, spell(field.Value, "; ")
	}
	return strings.ToUpper(field.Name[:1]) + strings.ReplaceAll(field.Name[1:], "_", " "), spell(field.Value, "; ")
}

func spell(value any, between string) string {
	switch v := reflect.ValueOf(value); {
	case !v.IsValid():
		return ""
	case v.CanFloat():
		return format.Number(v.Float())
	case v.CanInt():
		return format.Count(v.Int())
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = spell(v.Index(i).Interface(), between)
		}
		return strings.Join(items, between)
	case v.Kind() == reflect.Map:
		var items []string
		for key, item := range v.Seq2() {
			items = append(items, fmt.Sprint(key, " ", spell(item.Interface(), between)))
		}
		slices.Sort(items)
		return strings.Join(items, "\n")
	}
	return fmt.Sprint(value)
}
