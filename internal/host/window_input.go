package host

import (
	"fmt"
	"strings"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"github.com/go-gl/glfw/v3.3/glfw"
)

func (w *Window) listen() {
	w.window.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		w.move(f32.Pt(float32(x), float32(y)), w.modifiers())
	})
	w.window.SetCursorEnterCallback(func(_ *glfw.Window, entered bool) {
		if !entered && !w.frame.Held {
			w.move(f32.Pt(-1, -1), 0)
		}
	})
	w.window.SetScrollCallback(func(_ *glfw.Window, x, y float64) {
		w.scroll(f32.Pt(float32(-x), float32(-y)), w.modifiers())
	})
	w.window.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, held glfw.ModifierKey) {
		if mapped, ok := buttons[button]; ok {
			w.button(mapped, action == glfw.Press, modifiersOf(held))
			w.dirty.Store(true)
		}
	})
	w.window.SetKeyCallback(func(_ *glfw.Window, code glfw.Key, scancode int, action glfw.Action, held glfw.ModifierKey) {
		e := key.Event{Name: keyName(code, scancode), Modifiers: modifiersOf(held), State: key.Press}
		if action == glfw.Release {
			e.State = key.Release
		}
		if e.Name != "" {
			w.key(e)
			w.dirty.Store(true)
		}
	})
	w.window.SetCharCallback(func(_ *glfw.Window, typed rune) {
		w.text(typed)
		w.dirty.Store(true)
	})
	w.window.SetDropCallback(func(_ *glfw.Window, paths []string) {
		w.ui.Drop(paths)
		w.dirty.Store(true)
	})
	w.window.SetRefreshCallback(func(*glfw.Window) { w.dirty.Store(true) })
	w.window.SetContentScaleCallback(func(*glfw.Window, float32, float32) { w.dirty.Store(true) })
	w.window.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.dirty.Store(true) })
}

var buttons = map[glfw.MouseButton]pointer.Buttons{
	glfw.MouseButtonLeft:   pointer.ButtonPrimary,
	glfw.MouseButtonRight:  pointer.ButtonSecondary,
	glfw.MouseButtonMiddle: pointer.ButtonTertiary,
}

var modifierKeys = []struct {
	gio         key.Modifiers
	bit         glfw.ModifierKey
	left, right glfw.Key
}{
	{key.ModShift, glfw.ModShift, glfw.KeyLeftShift, glfw.KeyRightShift},
	{key.ModCtrl, glfw.ModControl, glfw.KeyLeftControl, glfw.KeyRightControl},
	{key.ModAlt, glfw.ModAlt, glfw.KeyLeftAlt, glfw.KeyRightAlt},
}

func modifiersOf(bits glfw.ModifierKey) (held key.Modifiers) {
	for _, m := range modifierKeys {
		if bits&m.bit != 0 {
			held |= m.gio
		}
	}
	return held
}

// modifiers serves the events for which GLFW reports none.
func (w *Window) modifiers() (held key.Modifiers) {
	for _, m := range modifierKeys {
		if w.window.GetKey(m.left) == glfw.Press || w.window.GetKey(m.right) == glfw.Press {
			held |= m.gio
		}
	}
	return held
}

var keyNames = map[glfw.Key]key.Name{
	glfw.KeyLeft: key.NameLeftArrow, glfw.KeyRight: key.NameRightArrow,
	glfw.KeyUp: key.NameUpArrow, glfw.KeyDown: key.NameDownArrow,
	glfw.KeyEnter: key.NameReturn, glfw.KeyKPEnter: key.NameReturn,
	glfw.KeyEscape: key.NameEscape, glfw.KeyTab: key.NameTab, glfw.KeySpace: key.NameSpace,
	glfw.KeyHome: key.NameHome, glfw.KeyEnd: key.NameEnd,
	glfw.KeyPageUp: key.NamePageUp, glfw.KeyPageDown: key.NamePageDown,
	glfw.KeyBackspace: key.NameDeleteBackward, glfw.KeyDelete: key.NameDeleteForward,
}

// keyName follows the keyboard's layout for Latin letters and signs, and the key's place otherwise.
func keyName(code glfw.Key, scancode int) key.Name {
	if name, ok := keyNames[code]; ok {
		return name
	}
	switch {
	case code >= glfw.KeyF1 && code <= glfw.KeyF12:
		return key.Name(fmt.Sprint("F", int(code-glfw.KeyF1)+1))
	case code >= glfw.Key0 && code <= glfw.Key9:
		return key.Name(rune(code))
	case code == glfw.KeyUnknown:
		return ""
	}
	if printed := glfw.GetKeyName(code, scancode); len(printed) == 1 {
		return key.Name(strings.ToUpper(printed))
	}
	if code <= glfw.KeyGraveAccent {
		return key.Name(rune(code))
	}
	return ""
}

var cursorShapes = map[pointer.Cursor]glfw.StandardCursor{
	pointer.CursorText:      glfw.IBeamCursor,
	pointer.CursorPointer:   glfw.HandCursor,
	pointer.CursorGrab:      glfw.HandCursor,
	pointer.CursorGrabbing:  glfw.HandCursor,
	pointer.CursorCrosshair: glfw.CrosshairCursor,
	pointer.CursorColResize: glfw.HResizeCursor,
	pointer.CursorRowResize: glfw.VResizeCursor,
}

func (w *Window) showCursor() {
	wanted := w.router.Cursor()
	if shape, ok := cursorShapes[wanted]; ok && w.cursors[wanted] == nil {
		w.cursors[wanted] = glfw.CreateStandardCursor(shape)
	}
	w.window.SetCursor(w.cursors[wanted])
	mode := glfw.CursorNormal
	if w.frame.HideCursor {
		mode = glfw.CursorHidden
	}
	w.window.SetInputMode(glfw.CursorMode, mode)
}
