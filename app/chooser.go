package app

import (
	"gioui.org/io/key"
	"gioui.org/layout"

	"vitrine/theme"
)

// chooser asks the user to pick one of several things. Questions wait their turn.
type chooser struct {
	questions []question
	popup     theme.Popup
	list      theme.List
	items     theme.States[int, theme.Button]
	cancel    theme.Button
	marked    int // the choice that the arrows have reached, from 1
}

type question struct {
	title, text string
	choices     []choice
}

type choice struct {
	name, detail string
	choose       func()
}

func (c *chooser) ask(title, text string, choices []choice) {
	c.questions = append(c.questions, question{title, text, choices})
}

func (a *App) layoutChooser(gtx layout.Context) {
	c, th := &a.chooser, a.theme
	if len(c.questions) == 0 {
		return
	}
	q := c.questions[0]
	for _, e := range theme.Keys(gtx, nil, key.NameUpArrow, key.NameDownArrow) {
		if c.marked++; e.Name == key.NameUpArrow {
			c.marked -= 2
		}
		c.marked = min(max(c.marked, 1), len(q.choices))
		c.list.Reveal(c.marked - 1)
		gtx.Execute(key.FocusCmd{Tag: &c.items.Of(c.marked - 1).Area})
	}
	item := func(i int) layout.Widget {
		option := q.choices[i]
		action := theme.Action{Name: option.name, Do: func() {
			c.popup.Open = false
			option.choose()
		}}
		return th.Item(c.items.Of(i), action, theme.Pad(0, 5, theme.Column(0,
			th.Label(option.name).Strong().Layout, theme.If(option.detail != "", th.Label(option.detail).Dim().Lines(2).Layout))))
	}
	c.popup.Open = true
	th.Dialog(gtx, &c.popup, 520, q.title, theme.Column(theme.Gap,
		theme.If(q.text != "", th.Label(q.text).Dim().Lines(0).Layout),
		func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = min(gtx.Dp(380), gtx.Constraints.Max.Y-gtx.Dp(theme.BarHeight))
			return th.List(&c.list, len(q.choices), item)(gtx)
		},
		theme.Spread(nil, theme.Blank, th.Button(&c.cancel, theme.Action{Name: "Cancel", Do: func() { c.popup.Open = false }}))))
	if !c.popup.Open {
		c.questions, c.popup, c.marked = c.questions[1:], theme.Popup{}, 0
		c.list.ScrollTo(0)
	}
}
