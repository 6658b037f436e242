package host

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"gioui.org/io/pointer"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// GLFW must be called from the main thread.
func init() { runtime.LockOSThread() }

// ErrNoDisplay is the error of OpenWindow where there is no X11 or XWayland display.
var ErrNoDisplay = errors.New("no display can be opened")

// Window is the application's window. Only Wake may be called off the main goroutine.
type Window struct {
	driver
	window, hidden *glfw.Window
	dirty          atomic.Bool
	closing        sync.RWMutex // keeps Wake from calling into a GLFW that has ended
	closed         bool

	cursors  map[pointer.Cursor]*glfw.Cursor
	title    string
	windowed image.Rectangle // where to return to from full screen
}

// OpenWindow opens a window of a size in dp, with OpenGL 4.3 or failing that whatever the driver offers.
func OpenWindow(class string, size image.Point) (w *Window, err error) {
	// The binding logs a failed start instead of returning it, and panics at the next call.
	// On a display without OpenGL it panics too, and prints a request to report that.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = nil
	defer func() {
		if failure, ok := recover().(*glfw.Error); ok && failure.Code == glfw.FormatUnavailable {
			w, err = nil, failure
		} else if ok {
			w, err = nil, fmt.Errorf("%w (%s)", ErrNoDisplay, failure.Desc)
		}
	}()
	// Once NVIDIA's GLX has patched libglvnd's entry points, a simulation in this process gets no EGL context.
	if err := os.Setenv("__GLVND_DISALLOW_PATCHING", "1"); err != nil {
		return nil, err
	}
	if err := glfw.Init(); err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrNoDisplay, err)
	}
	w = &Window{cursors: map[pointer.Cursor]*glfw.Cursor{}}
	hint(class)
	glfw.WindowHint(glfw.ContextVersionMajor, 4)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	if err = w.create(size); err != nil {
		hint(class) // any version, so that the engine can tell the user what it found
		err = w.create(size)
	}
	if err != nil {
		glfw.Terminate()
		return nil, err
	}
	w.clipboard, w.started = w.window, time.Now()
	return w, nil
}

func hint(class string) {
	glfw.DefaultWindowHints()
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	glfw.WindowHint(glfw.AutoIconify, glfw.False)
	glfw.WindowHintString(glfw.X11ClassName, class)
	glfw.WindowHintString(glfw.X11InstanceName, class)
}

func (w *Window) create(size image.Point) (err error) {
	if w.window, err = glfw.CreateWindow(size.X, size.Y, "", nil, nil); err != nil {
		return err
	}
	w.hidden, err = glfw.CreateWindow(1, 1, "", nil, w.window)
	return err
}

// SharedContext is an OpenGL context for another thread, whose textures the window can show.
type SharedContext struct{ hidden *glfw.Window }

// MakeCurrent binds the context to the calling thread.
func (c SharedContext) MakeCurrent() error {
	c.hidden.MakeContextCurrent()
	return nil
}

// Release unbinds the context. It is destroyed with the window.
func (c SharedContext) Release() { glfw.DetachCurrentContext() }

// Shared returns the one context that shares the window's.
func (w *Window) Shared() SharedContext { return SharedContext{w.hidden} }

// SetIcon gives the window its icon.
func (w *Window) SetIcon(icon image.Image) { w.window.SetIcon([]image.Image{icon}) }

// Wake asks for a new frame.
func (w *Window) Wake() {
	w.closing.RLock()
	defer w.closing.RUnlock()
	if !w.closed && !w.dirty.Swap(true) {
		glfw.PostEmptyEvent()
	}
}

// Close destroys the window and the shared context, which no thread may still use.
func (w *Window) Close() {
	w.closing.Lock()
	defer w.closing.Unlock()
	w.closed = true
	glfw.Terminate()
}

// Run shows ui until the user closes the window or ctx ends. It draws only when something changed.
func (w *Window) Run(ctx context.Context, ui UI) (err error) {
	defer context.AfterFunc(ctx, w.Wake)()
	w.ui = ui
	w.window.MakeContextCurrent()
	glfw.SwapInterval(1)
	if w.screen, err = newCompositor(); err != nil {
		return err
	}
	defer w.screen.gio.Release()
	w.measure()
	w.layout()
	w.listen()
	w.window.SetSizeLimits(int(640*w.scale), int(400*w.scale), glfw.DontCare, glfw.DontCare)
	w.window.Show()
	for w.dirty.Store(true); !w.window.ShouldClose() && !w.frame.Quit && ctx.Err() == nil; w.sleep() {
		start, dirty := time.Now(), w.dirty.Swap(false)
		if dirty {
			w.measure()
		}
		if err := w.render(dirty); err != nil {
			return err
		}
		w.screen.present()
		w.frame.DrawTime = time.Since(start)
		w.window.SwapBuffers()
		w.obey()
	}
	return nil
}

func (w *Window) measure() {
	width, height := w.window.GetFramebufferSize()
	w.size = image.Pt(max(width, 1), max(height, 1))
	w.scale, _ = w.window.GetContentScale()
}

// sleep handles input, and returns when the next frame is due.
func (w *Window) sleep() {
	glfw.PollEvents()
	for !w.dirty.Load() && !w.window.ShouldClose() {
		remaining := w.untilDue()
		if remaining <= 0 {
			return
		}
		glfw.WaitEventsTimeout(min(remaining, time.Hour).Seconds())
	}
}

// obey does to the window what the UI asked for.
func (w *Window) obey() {
	if w.frame.Title != w.title {
		w.title = w.frame.Title
		w.window.SetTitle(w.title)
	}
	w.showCursor()
	if w.frame.FullScreen == (w.window.GetMonitor() != nil) {
		return
	}
	if !w.frame.FullScreen {
		w.window.SetMonitor(nil, w.windowed.Min.X, w.windowed.Min.Y, w.windowed.Dx(), w.windowed.Dy(), glfw.DontCare)
		return
	}
	corner := image.Pt(w.window.GetPos())
	w.windowed = image.Rectangle{Min: corner, Max: corner.Add(w.size)}
	if monitor := monitorOf(w.windowed); monitor != nil {
		mode := monitor.GetVideoMode()
		w.window.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, glfw.DontCare)
	}
}

func monitorOf(window image.Rectangle) *glfw.Monitor {
	centre := window.Min.Add(window.Max).Div(2)
	for _, monitor := range glfw.GetMonitors() {
		x, y, width, height := monitor.GetWorkarea()
		if centre.In(image.Rect(x, y, x+width, y+height)) {
			return monitor
		}
	}
	return glfw.GetPrimaryMonitor()
}
