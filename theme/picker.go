package theme

import (
	"slices"
	"strings"

	"gioui.org/layout"
)

// Picker is the state of a menu that can be searched.
type Picker struct {
	Menu
	field   Field
	search  string
	wasOpen bool
}

// Picker shows a button, made with p.Button and p.Toggle, that opens a menu of actions with a search field.
// The actions are listed only while it is open.
func (th *Theme) Picker(p *Picker, button layout.Widget, actions func() []Action) layout.Widget {
	p.wasOpen = p.wasOpen && p.Open
	return th.Dropdown(&p.Dropdown, button, Width(320, func(gtx layout.Context) layout.Dimensions {
		return th.PickerItems(p, "Search", actions())(gtx)
	}))
}

// PickerItems is the content of a picker, for a dialog.
func (th *Theme) PickerItems(p *Picker, hint string, actions []Action) layout.Widget {
	if !p.wasOpen {
		p.wasOpen, p.search = true, ""
		p.Highlight(0)
		p.field.Focus()
	}
	words := strings.Fields(strings.ToLower(p.search))
	actions = slices.DeleteFunc(slices.Clone(actions), func(action Action) bool {
		text := strings.ToLower(action.Name + " " + action.Detail)
		return slices.ContainsFunc(words, func(word string) bool { return action.Do == nil || !strings.Contains(text, word) })
	})
	field := th.TextField(&p.field, Text{Label: "Search", Value: p.search, Hint: hint, Submitted: func(string) {}, Changed: func(text string) {
		p.search = text
		p.Highlight(0)
	}})
	return func(gtx layout.Context) layout.Dimensions {
		p.navigate(gtx, actions) // before the field, which would take the arrows and Enter
		dims := Column(0, Pad(SmallGap, SmallGap, field), th.MenuItems(&p.Menu, actions))(gtx)
		p.wasOpen = p.Open
		return dims
	}
}

// Show opens the picker with an empty search.
func (p *Picker) Show() { p.Open, p.wasOpen = true, false }
