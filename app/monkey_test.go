package app_test

import (
	"flag"
	"image"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"vitrine/app/apptest"
	"vitrine/internal/mpi"
	"vitrine/panels/state"
	"vitrine/theme"
)

var (
	monkeySteps = flag.Int("monkey.steps", 600, "how many random actions to take")
	monkeySeed  = flag.Uint64("monkey.seed", 1, "which ones")
)

// offLimits matches the controls that would leave the test's folders, start other programs, or take minutes.
var offLimits = regexp.MustCompile(`Parent folder|Open this folder|Export…|Export .*video|Save|tour|Find a command|phantom|galax|Galax`)

func TestRandomActionsBreakAndLeakNothing(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	t.Setenv(mpi.LauncherVariable, "no-such-launcher") // so that simulations stay in this process
	ball := filepath.Join(folder, "ball.npy")
	apptest.WriteBall(t, ball, 12)
	inputs := []string{ball, "example:connectome", "example:canvas", apptest.WriteSnapshot(t, 300),
		apptest.WriteFile(t, "t.csv", "a,b,c,d\nx,1,0.5,2020-01-01\ny,2,,2021-05-06\n,2,7,2020-01-01\nx,3,1e9,\n")}
	u := apptest.Start(t, ball)
	u.ExpectErrors = true // typed nonsense may rightly get a message
	emptied := func() int {
		for range 4 {
			u.Screen.Key(key.NameEscape, 0)
		}
		for range 2 { // a file that was dropped last may open after the first time
			u.Store().Do(state.Command{Apply: func(w *state.Workspace) { w.Replace(state.Workspace{}) }})
			u.WaitUntil("all is closed", func() bool { return u.Settled() && u.GPU().Idle() })
		}
		return u.GPU().Usage().Objects
	}
	random := rand.New(rand.NewPCG(*monkeySeed, 0))
	for range *monkeySteps {
		act(u, random, inputs)
	}
	// A device keeps a few look-up tables and scratch buffers for good.
	const keptForGood = 16
	if left := emptied(); left > keptForGood {
		t.Errorf("%d GPU objects are left: %+v", left, u.GPU().Usage())
	}
	u.Look("monkey")
	for _, err := range u.Errors() {
		if faulty := regexp.MustCompile(`OpenGL|shader|released|fault in|runtime error`); faulty.MatchString(err.Error()) {
			t.Error(err)
		}
	}
}

func act(u *apptest.User, random *rand.Rand, inputs []string) {
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	var targets []image.Rectangle
	for _, node := range u.Screen.Semantics() {
		if d := node.Desc; d.Description != "" && !d.Bounds.Empty() {
			targets = append(targets, d.Bounds)
		}
	}
	place := func() image.Point {
		r := targets[random.IntN(len(targets))]
		return r.Min.Add(image.Pt(random.IntN(r.Dx()), random.IntN(r.Dy())))
	}
	allowed := func(at image.Point) bool {
		return !slices.ContainsFunc(u.Screen.Semantics(), func(node input.SemanticNode) bool {
			return at.In(node.Desc.Bounds) && offLimits.MatchString(node.Desc.Description)
		})
	}
	switch from, roll := place(), random.IntN(100); {
	case roll < 65 && allowed(from):
		button := []pointer.Buttons{pointer.ButtonPrimary, pointer.ButtonSecondary, pointer.ButtonTertiary}[max(random.IntN(12)-9, 0)]
		u.Screen.Move(from, 0)
		u.Screen.Button(button, true, 0)
		if roll < 15 {
			u.Screen.Move(place(), 0)
		}
		u.Screen.Button(button, false, 0)
	case roll < 72:
		u.Screen.Move(from, 0)
		u.Screen.Scroll(float32(random.IntN(21)-10), key.Modifiers(random.IntN(2))*key.ModCtrl)
	case roll < 90:
		u.Screen.Key(theme.ParseShortcut(pick(strings.Fields("Esc Esc Esc Ctrl+Z Ctrl+Shift+Z Ctrl+W Ctrl+M Ctrl+D Ctrl+Enter F5 Space F B L X Left Right Ctrl+A Ctrl+C Backspace"))))
	case roll < 95:
		u.Screen.Type(pick([]string{"0", "-1", "1e30", "7", "'", "NaN", " 0.001"}))
	case roll < 98:
		u.App.Drop([]string{pick(inputs)})
	default:
		u.Screen.Resize(image.Pt(640+random.IntN(700), 400+random.IntN(450)))
	}
	// Most steps do not wait for the engine, so that input arrives while it works.
	frames := 1 + random.IntN(2)*random.IntN(2)*random.IntN(12)
	u.WaitUntil("some frames have passed", func() bool { frames--; return frames <= 0 || u.Settled() })
}
