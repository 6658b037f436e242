package theme

import (
	"image"
	"strings"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
)

// Menu is the state of a list of actions in a popup.
type Menu struct {
	Dropdown
	items   States[int, Button]
	list    List
	current int // counted from 1, as moved by the arrow keys
	at      image.Point
}

// Menu shows a button, made with m.Button and m.Toggle, that opens a menu of actions.
func (th *Theme) Menu(m *Menu, button layout.Widget, actions []Action) layout.Widget {
	if !m.Open {
		m.current = 0
	}
	return func(gtx layout.Context) layout.Dimensions {
		if m.Open {
			m.navigate(gtx, actions) // before the button, which would take Enter if it has the focus
		}
		return th.Dropdown(&m.Dropdown, button, th.MenuItems(m, actions))(gtx)
	}
}

// IconMenu is an icon button, named by about, that opens a menu.
func (th *Theme) IconMenu(m *Menu, about Action, actions []Action) layout.Widget {
	about.Do, about.Checked = m.Toggle, about.Checked || m.Open
	return th.Menu(m, th.IconButton(&m.Button, about), actions)
}

// Select shows the current choice, and opens a menu of all. Label says what is chosen.
func (th *Theme) Select(m *Menu, label, current string, choices []Action) layout.Widget {
	return th.Menu(m, th.Opener(&m.Dropdown, label, current), choices)
}

// Opener is the button of a Select, for a popup of any content.
func (th *Theme) Opener(d *Dropdown, label, current string) layout.Widget {
	content := func(gtx layout.Context) layout.Dimensions {
		name, arrow := th.Label(current).Layout, th.Icon(IconDropDown, th.Dim)
		row := Row(name, arrow)
		if gtx.Constraints.Min.X > 0 {
			row = Spread(nil, name, arrow)
		}
		return layout.Inset{Left: Gap - 2}.Layout(gtx, line(row))
	}
	return th.Clickable(&d.Button, Action{Name: label, Do: d.Toggle}, Look{Rest: th.Control, Hover: th.Hover}, content)
}

// Choices makes the actions of a Select from names.
func Choices[T ~string](names []T, current T, choose func(T)) []Action {
	actions := make([]Action, len(names))
	for i, name := range names {
		actions[i] = Action{Name: string(name), Checked: name == current, Do: func() { choose(name) }}
	}
	return actions
}

// OpenOn opens a context menu if g is a click of the secondary button.
func (m *Menu) OpenOn(g Gesture) {
	if g.Kind == Click && g.Buttons == pointer.ButtonSecondary {
		m.Open, m.at, m.current = true, g.Position.Round(), 0
	}
}

// ContextMenu shows the menu where OpenOn opened it in an area.
func (th *Theme) ContextMenu(gtx layout.Context, m *Menu, a *Area, actions []Action) {
	th.Popup(gtx, &m.Popup, a, Around(m.at, 0), th.MenuItems(m, actions))
}

// MenuItems is the content of a menu, for a popup that holds more than that.
func (th *Theme) MenuItems(m *Menu, actions []Action) layout.Widget {
	const tallest = 720
	return Pad(SmallGap, SmallGap, func(gtx layout.Context) layout.Dimensions {
		m.navigate(gtx, actions)
		if gtx.Constraints.Min.X == 0 {
			gtx.Constraints.Max.X = min(th.menuWidth(gtx, actions), gtx.Constraints.Max.X)
		}
		gtx.Constraints.Max.Y = min(gtx.Dp(tallest), gtx.Constraints.Max.Y)
		return th.List(&m.list, len(actions), func(i int) layout.Widget { return th.menuItem(m, i, actions[i]) })(gtx)
	})
}

// Highlight moves the keyboard's place in the menu to an action.
func (m *Menu) Highlight(index int) {
	m.current = index + 1
	m.list.Reveal(index)
}

func (m *Menu) navigate(gtx layout.Context, actions []Action) {
	usable := func(i int) bool { return i >= 0 && i < len(actions) && actions[i].Do != nil && !actions[i].Disabled }
	for _, e := range Keys(gtx, nil, key.NameUpArrow, key.NameDownArrow, key.NameReturn) {
		if e.Name == key.NameReturn {
			if usable(m.current - 1) {
				m.Open = false
				actions[m.current-1].Do()
				Redraw(gtx)
			}
			continue
		}
		i, step := m.current-1, 1
		if e.Name == key.NameUpArrow {
			i, step = max(i, 0), len(actions)-1
		}
		for range actions {
			if i = (i + step) % len(actions); usable(i) {
				m.Highlight(i)
				break
			}
		}
	}
}

func (th *Theme) menuWidth(gtx layout.Context, actions []Action) int {
	const narrowest, widest, margins, measured = 120, 480, 60, 60
	width := 0
	for _, action := range actions[:min(len(actions), measured)] {
		_, size := Measure(gtx, th.Label(action.Name+action.Detail+action.Shortcut).Layout)
		width = max(width, size.X)
	}
	return min(max(width+gtx.Dp(margins), gtx.Dp(narrowest)), gtx.Dp(widest))
}

func (th *Theme) menuItem(m *Menu, index int, action Action) layout.Widget {
	switch {
	case action.Do == nil && action.Name == "":
		return Pad(0, SmallGap, th.Rule)
	case action.Do == nil:
		return line(Pad(Gap-2, 0, th.Label(action.Name).Faint().Layout))
	}
	mark := th.Icon(action.Icon, th.ink(action, th.Dim))
	if action.Checked {
		mark = th.Icon(IconCheck, th.Accent)
	} else if mark == nil {
		mark = Width(IconSize, Blank)
	}
	name := th.Label(action.Name).Color(th.ink(Action{Disabled: action.Disabled}, th.Text))
	item := Action{Name: action.Name, Disabled: action.Disabled, Checked: m.current == index+1, Do: func() {
		m.Open = false
		action.Do()
	}}
	return th.Item(m.items.Of(index), item, Pad(0, 3, Spread(Widgets(mark), name.Layout, th.Label(strings.TrimSpace(action.Detail+"  "+action.Shortcut)).Faint().Layout)))
}
