package theme

import (
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/widget"
)

// Action is something that the user can do, as a button, a menu item or a shortcut offers it.
type Action struct {
	Name     string
	Shortcut string // such as "Ctrl+Shift+O", "F" or "Left"
	Detail   string // shown faintly after the name in a menu
	Icon     *widget.Icon
	Checked  bool
	Disabled bool
	// Do is nil in a menu's heading, or with no Name either, its separator.
	Do func()
}

// Tip returns the name with the shortcut.
func (a Action) Tip() string {
	if a.Shortcut == "" {
		return a.Name
	}
	return a.Name + "  (" + a.Shortcut + ")"
}

var keyNames = map[string]key.Name{
	"Left": key.NameLeftArrow, "Right": key.NameRightArrow, "Up": key.NameUpArrow, "Down": key.NameDownArrow,
	"Home": key.NameHome, "End": key.NameEnd, "PageUp": key.NamePageUp, "PageDown": key.NamePageDown,
	"Enter": key.NameReturn, "Esc": key.NameEscape, "Delete": key.NameDeleteForward, "Backspace": key.NameDeleteBackward,
}

// ParseShortcut returns the key and the modifiers that a shortcut spells.
func ParseShortcut(shortcut string) (name key.Name, modifiers key.Modifiers) {
	for _, m := range []key.Modifiers{key.ModCtrl, key.ModAlt, key.ModShift} {
		if rest, held := strings.CutPrefix(shortcut, m.String()+"+"); held {
			shortcut, modifiers = rest, modifiers|m
		}
	}
	if name, special := keyNames[shortcut]; special {
		return name, modifiers
	}
	return key.Name(shortcut), modifiers
}

// Shortcuts does the actions whose keys were pressed. Call it after the widgets, which go first.
func (th *Theme) Shortcuts(gtx layout.Context, actions []Action) {
	for _, action := range actions {
		name, modifiers := ParseShortcut(action.Shortcut)
		plain := modifiers&^key.ModShift == 0
		if name == "" || action.Disabled || plain && th.KeysTaken() {
			continue
		}
		for {
			e, ok := gtx.Event(key.Filter{Name: name, Required: modifiers})
			if !ok {
				break
			}
			if e.(key.Event).State == key.Press {
				action.Do()
				Redraw(gtx)
			}
		}
	}
}
