// Package apptest drives a workbench with no window, as a user would: by what is on the screen.
package apptest

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"vitrine/app"
	"vitrine/internal/output"
	"vitrine/theme"
)

// User is somebody at a 1280×800 workbench, who waits for it to settle after each step.
type User struct {
	*app.Headless
	t testing.TB
	// ExpectErrors lets the test go on, and pass, when the workbench shows an error.
	ExpectErrors bool
}

// Start opens a workbench on paths for the length of a test.
func Start(t testing.TB, paths ...string) *User {
	t.Helper()
	u := StartWith(t, app.Config{Interactive: true, Home: t.TempDir()})
	u.Drop(paths...)
	return u
}

// StartWith is Start with a config of the test's own.
func StartWith(t testing.TB, config app.Config) *User {
	t.Helper()
	workbench, err := app.StartHeadless(image.Pt(1280, 800), 1, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(workbench.Close)
	u := &User{Headless: workbench, t: t}
	u.Wait()
	return u
}

// Wait runs frames until the workbench has settled.
func (u *User) Wait() {
	u.t.Helper()
	u.WaitUntil("the workbench has settled", u.Settled)
}

// WaitUntil runs frames until a condition holds. The time limit only ends a hang.
func (u *User) WaitUntil(what string, done func() bool) {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), 2*time.Minute)
	defer cancel()
	if err := u.Screen.RunUntil(ctx, done); err != nil {
		u.t.Fatalf("waiting until %s: %v; the screen shows %q", what, err, u.Texts())
	}
	if errs := u.Errors(); len(errs) > 0 && !u.ExpectErrors {
		u.t.Fatalf("the workbench shows errors: %v", errs)
	}
}

// Drop drops files on the window.
func (u *User) Drop(paths ...string) {
	u.t.Helper()
	u.App.Drop(paths)
	u.Wait()
}

// Texts lists the texts and the names of the controls on the screen.
func (u *User) Texts() (texts []string) {
	for _, node := range u.Screen.Semantics() {
		texts = append(texts, node.Desc.Description, node.Desc.Label)
	}
	return slices.Compact(slices.DeleteFunc(texts, func(text string) bool { return text == "" }))
}

// Sees reports whether any text on the screen holds part.
func (u *User) Sees(part string) bool {
	return slices.ContainsFunc(u.Texts(), func(text string) bool { return strings.Contains(text, part) })
}

// Expect fails the test unless the screen shows all the parts.
func (u *User) Expect(parts ...string) {
	u.t.Helper()
	for _, part := range parts {
		if !u.Sees(part) {
			u.t.Fatalf("the screen does not show %q, but %q", part, u.Texts())
		}
	}
}

// FindAll returns the bounds of the controls with a name, from back to front.
func (u *User) FindAll(name string) (found []image.Rectangle) {
	for _, node := range u.Screen.Semantics() {
		if node.Desc.Description == name {
			found = append(found, node.Desc.Bounds)
		}
	}
	return found
}

// Find returns the bounds of the frontmost control with a name.
func (u *User) Find(name string) image.Rectangle {
	u.t.Helper()
	found := u.FindAll(name)
	if len(found) == 0 {
		u.t.Fatalf("there is no control %q among %q", name, u.Texts())
	}
	return found[len(found)-1]
}

// At returns the point at fractions of a control's width and height.
func (u *User) At(name string, x, y float64) image.Point {
	u.t.Helper()
	r := u.Find(name)
	return r.Min.Add(image.Pt(int(x*float64(r.Dx())), int(y*float64(r.Dy()))))
}

// Click clicks controls one after another, as a menu and then its item.
func (u *User) Click(names ...string) {
	u.t.Helper()
	for _, name := range names {
		u.ClickAt(u.At(name, 0.5, 0.5))
	}
}

// ClickAt clicks a point.
func (u *User) ClickAt(at image.Point) {
	u.t.Helper()
	u.DragWith(pointer.ButtonPrimary, 0, at, at)
}

// Drag drags with the primary button.
func (u *User) Drag(from, to image.Point) {
	u.t.Helper()
	u.DragWith(pointer.ButtonPrimary, 0, from, to)
}

// DragWith drags with a button and keys held. Between equal points, it is a click.
func (u *User) DragWith(button pointer.Buttons, held key.Modifiers, from, to image.Point) {
	u.t.Helper()
	u.Screen.Move(from, held)
	u.Screen.Button(button, true, held)
	u.Screen.Move(from.Add(to).Div(2), held)
	u.Screen.Move(to, held)
	u.Screen.Button(button, false, held)
	u.Wait()
}

// Hold presses the primary button where the pointer is, and drags to a point without letting go.
func (u *User) Hold(to image.Point) {
	u.t.Helper()
	u.Screen.Button(pointer.ButtonPrimary, true, 0)
	u.Screen.Move(to, 0)
	u.Wait()
}

// Release ends what Hold began.
func (u *User) Release() {
	u.t.Helper()
	u.Screen.Button(pointer.ButtonPrimary, false, 0)
	u.Wait()
}

// Scroll turns the wheel over a point; positive is toward the user.
func (u *User) Scroll(at image.Point, notches float32, held key.Modifiers) {
	u.t.Helper()
	u.Screen.Move(at, held)
	u.Screen.Scroll(notches, held)
	u.Wait()
}

// Press presses a shortcut, such as "Ctrl+O".
func (u *User) Press(shortcut string) {
	u.t.Helper()
	u.Screen.Key(theme.ParseShortcut(shortcut))
	u.Wait()
}

// Enter replaces the text of a field, and presses Enter.
func (u *User) Enter(field, text string) {
	u.t.Helper()
	u.Click(field)
	u.Screen.Key("A", key.ModCtrl)
	u.Screen.Type(text)
	u.Press("Enter")
}

// Look returns the screen. Where VITRINE_SHOTS names a folder, it is also saved there under a name.
func (u *User) Look(name string) *image.RGBA {
	u.t.Helper()
	picture, err := u.Screen.Image()
	if folder := os.Getenv("VITRINE_SHOTS"); err == nil && folder != "" {
		err = output.PNG(filepath.Join(folder, name+".png"), picture)
	}
	if err != nil {
		u.t.Fatal(err)
	}
	return picture
}

// Changed counts the pixels in a rectangle that differ between two pictures.
func Changed(a, b *image.RGBA, r image.Rectangle) (count int) {
	const noise = 2 // Gio's antialiasing varies a little with where a shape lands in its atlas
	apart := func(c, d uint8) bool { return max(c, d)-min(c, d) > noise }
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if c, d := a.RGBAAt(x, y), b.RGBAAt(x, y); apart(c.R, d.R) || apart(c.G, d.G) || apart(c.B, d.B) {
				count++
			}
		}
	}
	return count
}
