// Package query is the panel in which a query is built with the mouse, or typed.
package query

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"vitrine/engine/query"
	"vitrine/internal/format"
	"vitrine/panels"
	"vitrine/panels/kit/tables"
	"vitrine/panels/state"
	"vitrine/theme"
)

// Kind is the query builder.
var Kind = panels.Kind{
	Name: "query", Title: "Query", Icon: theme.NewIcon(icons.ContentFilterList), Shows: tables.Shows,
	Purpose: "The query builder filters, links and groups the rows of a table.",
	New: func(env *panels.Env) panels.Panel {
		return &panel{env: env, th: env.Theme, view: tables.Of(env), own: panels.Own[State](env, nil)}
	},
}

// State is the panel's own part of the workspace. The query itself is shared.
type State struct {
	// Text says what shows below the controls: "Plan", "GLSL", or else the SQL.
	Text string `json:"text,omitempty"`
	// Tall gives that text most of the panel.
	Tall bool `json:"tall,omitempty"`
}

type panel struct {
	env  *panels.Env
	th   *theme.Theme
	view *tables.View
	own  state.Value[State]

	// As of this frame.
	q      query.Query
	fields []field

	list    theme.List
	buttons theme.States[string, theme.Button]
	menus   theme.States[string, theme.Menu]
	pickers theme.States[string, theme.Picker]
	inputs  theme.States[string, theme.Field]
	links   linkControls
	filters filterControls
	text    textControls
}

func (p *panel) Layout(gtx layout.Context) {
	space := theme.Bounds(gtx)
	theme.Fill(gtx, space, p.th.Panel)
	if !p.view.Update(gtx, p.env) {
		return
	}
	p.q = p.view.Query
	p.fields = fieldsOf(p.q, p.view.Catalog)
	status, height := theme.CutBottom(&space, gtx.Dp(theme.StatusLine)), min(gtx.Dp(200), space.Dy()/3)
	if p.own.Get().Tall {
		height = space.Dy() * 3 / 4
	}
	text := theme.CutBottom(&space, height)
	theme.In(gtx, space, theme.Pad(theme.Gap, theme.SmallGap, p.th.Scrolled(&p.list, p.controls()...)))
	answer := p.view.Answer()
	p.layoutText(gtx, text, answer)
	p.th.Status(gtx, status, p.summary(answer), "")
}

func (p *panel) summary(answer tables.Result) string {
	switch {
	case p.view.Fault != nil || answer.Err != nil:
		return "The views show the last query that ran."
	case !answer.Have:
		return "Running…"
	}
	noun := "row"
	if tables.Grouped(p.q) {
		noun = "group"
	}
	return fmt.Sprintf("%s in %s", format.Plural(answer.Value.Rows, noun), format.Duration(answer.Took))
}

func (p *panel) controls() []layout.Widget {
	switch {
	case p.view.Fault != nil:
		return []layout.Widget{p.remark("The controls come back when the SQL below can be read.")}
	case p.q.Source.Query != nil:
		return append([]layout.Widget{p.remark("A query on a subquery has no controls; edit it as SQL.")}, p.paramRows()...)
	}
	return slices.Concat([]layout.Widget{p.tableRow()}, p.linkRows(), p.filterRows(), p.paramRows(), p.keyRows(), p.measureRows())
}

func (p *panel) remark(text string) layout.Widget {
	return theme.Pad(0, 2, p.th.Label(text).Faint().Lines(0).Layout)
}

func (p *panel) tableRow() layout.Widget {
	var choices []theme.Action
	for _, entry := range p.view.Catalog.Entries {
		if entry.Data == nil && entry != p.view.Entry {
			continue // turning to it would bring its own layout
		}
		choices = append(choices, theme.Action{Name: entry.Name, Checked: entry == p.view.Catalog.Named(p.q.Source.Name), Do: func() {
			if entry != p.view.Entry {
				p.env.Activate(entry.Dataset.ID) // each table keeps a query of its own
			} else if entry != p.view.Catalog.Named(p.q.Source.Name) {
				p.startOver()
			}
		}})
	}
	return theme.Pad(0, theme.SmallGap, p.th.Labelled("Table", 40, p.th.Select(p.menus.Of("table"), "Table", p.q.Source.Name, choices)))
}

func (p *panel) startOver() {
	p.view.Change("Start a new query", func(s *state.Query) {
		*s = state.Query{SQL: query.Query{Source: query.Source{Name: p.view.Entry.Name}}.String()}
	})
	p.filters.pending = nil
}

// section returns a heading with a button that offers what can be added under it.
func (p *panel) section(title, add string, choices func() []theme.Action) layout.Widget {
	picker := p.pickers.Of(add)
	button := p.th.IconButton(&picker.Button, theme.Action{Name: add, Icon: theme.IconAdd, Do: picker.Toggle})
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Inset{Top: theme.Gap}.Layout(gtx, theme.Spread(nil, p.th.Heading(title), p.th.Picker(picker, button, choices)))
	}
}

// card frames one link, filter, key or measure: a head with a button that removes it, and rows below.
func (p *panel) card(id, name string, head layout.Widget, remove func(), rows ...layout.Widget) layout.Widget {
	closer := p.th.IconButton(p.buttons.Of("remove "+id), theme.Action{Name: "Remove " + name, Icon: theme.IconClose, Do: remove})
	content := theme.Pad(theme.Gap-2, theme.SmallGap, theme.Column(2, append([]layout.Widget{theme.Spread(nil, head, closer)}, rows...)...))
	return theme.Pad(0, 2, theme.Ground(p.th.Bar, content))
}

func (p *panel) paramRows() (rows []layout.Widget) {
	var names []string
	rewritten(p.q, func(e query.Expr) query.Expr {
		if e.Op == query.OpParam && !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
		return e
	})
	linked := p.view.LinkedParams()
	for i, name := range names {
		set := func(typed string) {
			p.view.Change("Set a parameter", func(s *state.Query) {
				if s.Params == nil {
					s.Params = map[string]string{}
				}
				s.Params[name] = typed
			})
		}
		input := p.th.TextField(p.inputs.Of("$"+name), theme.Text{Label: "$" + name, Value: p.view.Now.Params[name], Hint: spelled(linked[name]), Changed: set})
		rows = append(rows, theme.If(i == 0, theme.Pad(0, theme.SmallGap, p.th.Heading("Parameters"))), theme.Pad(0, 2, p.th.Labelled("$"+name, 100, input)))
	}
	return rows
}

// spelled shows the value of a parameter that follows another view.
func spelled(value any) string {
	listed := strings.NewReplacer("[", "", "]", "", " ", ", ") // as a vector is typed
	switch value := value.(type) {
	case nil:
		return ""
	case time.Time:
		return value.Format(time.DateTime)
	case float64, [3]float64:
		return listed.Replace(fmt.Sprintf("%.5g", value))
	}
	return listed.Replace(fmt.Sprint(value))
}

var iconNew = theme.NewIcon(icons.CommunicationClearAll)

func (p *panel) Actions() []theme.Action {
	return []theme.Action{{Name: "Start a new query", Icon: iconNew, Disabled: !p.view.Ready(), Do: p.startOver}}
}

func (p *panel) Tools() layout.Widget {
	return theme.Spread(nil, theme.Blank, p.th.IconButton(p.buttons.Of("new"), p.Actions()[0]))
}
